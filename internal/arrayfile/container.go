package arrayfile

import (
	"bufio"
	"io"
	"os"
)

// A container is a file whose format another package knows, such as a checkpoint. It is saved and loaded as those here are,
// but its errors are for that package to name.

// SaveContainer is Replace for a file of about size bytes, with progress and interrupts. It first removes the
// unfinished files that killed processes have left in the folder.
func SaveContainer(path string, size int64, write func(io.Writer) error) error {
	removeAbandoned(path)
	j := begin("Saving", path, size)
	defer j.end()
	return j.replace(path, func(_ *os.File, file *bufio.Writer) error { return write(&output{to: file, job: j}) })
}

// LoadContainer lends read a file that it will go through a number of times, with progress and interrupts.
func LoadContainer(path string, passes int64, read func(*io.SectionReader) error) error {
	return open(path, func(in *input) error {
		in.job.extend((passes - 1) * in.size)
		return read(in.from(0))
	})
}

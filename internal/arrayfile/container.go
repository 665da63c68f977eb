package arrayfile

import (
	"bufio"
	"io"
	"os"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// What a format of another package needs, to hold .npy files and to be saved and loaded as those here are.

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

// NPYHeader returns what comes before the row-major elements in a .npy file. The dtype is not bfloat16.
func NPYHeader(t kernel.DType, shape []int) []byte { return formatHeader(t, shape) }

// ReadNPY reads the header of a .npy file of a known size, and returns a reader of its elements.
func ReadNPY(file io.Reader, size int64) (Array, io.Reader, error) {
	h, elements, err := readNPY(file, size)
	return h.array(""), elements, err
}

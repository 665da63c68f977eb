package arrayfile

import (
	"io"
	"os"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// Take receives an array of a file, and reads its elements: little-endian bytes in the file's order, with a bool
// as 0 or 1. They can be read only until it returns.
type Take func(a Array, elements io.Reader) error

// Load hands take the array of a file that holds one. want is the dtype that the caller will convert it to:
// a table gives 64-bit integers for an integer dtype, so that none is rounded, and otherwise float64.
func Load(path string, want kernel.DType, take Take) error {
	return load(path, false, func(f format, in *input) error {
		if f == formatNPY {
			return loadNPY(in, take)
		}
		return loadTable(in, f.separator(), want, take)
	})
}

// LoadAll hands take each array of a file that holds several. It may fail after take has had some or all.
func LoadAll(path string, take Take) error {
	return load(path, true, func(f format, in *input) error {
		if f == formatNPZ {
			return loadNPZ(in, take)
		}
		return loadSafetensors(in, take)
	})
}

func load(path string, several bool, read func(format, *input) error) error {
	f, err := formatOf(path, "Load", several)
	if err != nil {
		return named(path, err)
	}
	return named(path, open(path, func(in *input) error { return read(f, in) }))
}

func open(path string, read func(*input) error) error {
	info, err := os.Stat(path) // opening a pipe would wait for its writer
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errNotRegular
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	j := begin("Loading", path, info.Size())
	defer j.end()
	return read(&input{file, info.Size(), j, &sharedfile.File{Own: file, Size: info.Size(), Advance: j.advance}})
}

// input is a file whose reads count as a job's progress, and fail once that is interrupted.
type input struct {
	file   io.ReaderAt
	size   int64
	job    *job
	shared *sharedfile.File
}

func (in *input) ReadAt(p []byte, offset int64) (int, error) {
	if err := in.job.advance(len(p)); err != nil {
		return 0, err
	}
	return in.file.ReadAt(p, offset)
}

func (in *input) from(offset int64) *io.SectionReader {
	return io.NewSectionReader(in, offset, in.size-offset)
}

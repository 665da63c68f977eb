package arrayfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Reader gives the elements of one array.
type Reader struct {
	DType   kernel.DType
	Shape   []int
	Fortran bool // the first axis varies fastest in the file

	path     string
	elements io.Reader
	file     io.Closer
}

// Open reads the header of a file, and checks that the file holds all the elements.
func Open(path string) (*Reader, error) {
	if err := checkExtension(path); err != nil {
		return nil, named(path, err)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, named(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, named(path, errNotRegular)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, named(path, err)
	}
	h, elements, err := readNPY(file, info.Size())
	if err != nil {
		file.Close()
		return nil, named(path, err)
	}
	return &Reader{DType: h.dtype, Shape: h.shape, Fortran: h.fortran, path: path, elements: elements, file: file}, nil
}

// Read gives the elements in the file's order, as little-endian bytes. A bool is 0 or 1.
func (r *Reader) Read(p []byte) (int, error) {
	n, err := r.elements.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = named(r.path, err)
	}
	return n, err
}

// Close releases the file.
func (r *Reader) Close() error { return r.file.Close() }

// Save stores an array. Write must give all its elements, in row-major order, as little-endian bytes.
// If anything fails, an earlier file of that name stays as it was.
func Save(path string, t kernel.DType, shape []int, write func(io.Writer) error) error {
	if err := checkExtension(path); err != nil {
		return named(path, err)
	}
	start, size, err := formatHeader(t, shape)
	if err != nil {
		return named(path, err)
	}
	err = Replace(path, func(w io.Writer) error {
		if _, err := w.Write(start); err != nil {
			return err
		}
		counted := &counter{Writer: w}
		if err := write(counted); err != nil {
			return err
		}
		if counted.bytes != size {
			return fmt.Errorf("%s%v has %d bytes, but %d were given", t, shape, size, counted.bytes)
		}
		return nil
	})
	if err != nil {
		return named(path, err)
	}
	return nil
}

type counter struct {
	io.Writer
	bytes int64
}

func (c *counter) Write(p []byte) (int, error) {
	n, err := c.Writer.Write(p)
	c.bytes += int64(n)
	return n, err
}

var errNotRegular = errors.New("it is a folder, a pipe or a device, not a file")

func checkExtension(path string) error {
	switch extension := filepath.Ext(path); {
	case strings.EqualFold(extension, ".npy"):
		return nil
	case extension == "":
		return errors.New("the name has no extension to choose a format by; supported: .npy")
	default:
		return fmt.Errorf("the format %s is not supported; supported: .npy", extension)
	}
}

// named puts the user's name for a file in front of an error, in place of the name that a system call had.
func named(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// dataSize returns the bytes of an array's elements. As in NumPy, an empty axis does not excuse the others' overflow.
func dataSize(t kernel.DType, shape []int) (int64, error) {
	size := int64(t.Size())
	for _, length := range shape {
		if length < 0 || size > math.MaxInt64/int64(max(length, 1)) {
			return 0, fmt.Errorf("no array can have the shape %v", shape)
		}
		size *= int64(max(length, 1))
	}
	if slices.Contains(shape, 0) {
		return 0, nil
	}
	return size, nil
}

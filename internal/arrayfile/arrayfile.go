package arrayfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// Array describes an array in a file.
type Array struct {
	Name    string // in a file of several
	DType   kernel.DType
	Shape   []int
	Fortran bool // the first axis varies fastest; only a load gives such an array
	// Stored is where others can read the elements instead. Only a load of .npy or .safetensors gives it.
	Stored *sharedfile.Elements
}

// format is an extension in lower case.
type format string

const (
	formatNPY         format = ".npy"
	formatCSV         format = ".csv"
	formatTSV         format = ".tsv"
	formatNPZ         format = ".npz"
	formatSafetensors format = ".safetensors"

	supported = "supported: .npy, .csv and .tsv for one array; .npz and .safetensors for several"
)

// formatOf returns the format of a path. verb is Load or Save, and several says that its All form was called.
func formatOf(path, verb string, several bool) (format, error) {
	switch f := format(strings.ToLower(filepath.Ext(path))); f {
	case formatNPY, formatCSV, formatTSV:
		if several {
			return "", fmt.Errorf("a %s file holds one array; use %s, or else .npz or .safetensors", f, verb)
		}
		return f, nil
	case formatNPZ, formatSafetensors:
		if !several {
			return "", fmt.Errorf("a %s file holds arrays by name; use %sAll", f, verb)
		}
		return f, nil
	case "":
		return "", errors.New("the name has no extension to choose a format by; " + supported)
	default:
		return "", fmt.Errorf("the format %s is not supported; %s", f, supported)
	}
}

// separator returns the one that a table's extension promises.
func (f format) separator() byte {
	if f == formatTSV {
		return '\t'
	}
	return ','
}

var errNotRegular = errors.New("it is a folder, a pipe or a device, not a file")

// named puts the user's name for a file in front of an error, in place of the name that a system call had.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// within says which of a file's arrays an error is about.
func within(name string, err error) error {
	if err == nil || errors.Is(err, ErrInterrupted) {
		return err
	}
	return fmt.Errorf("array %.80q: %w", name, err)
}

// dataSize returns the bytes of an array's elements. As in NumPy, an empty axis does not excuse the others' overflow.
func dataSize(t kernel.DType, shape []int) (int64, error) {
	if len(shape) > maxAxes {
		return 0, tooManyAxes(len(shape))
	}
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

func tooManyAxes(count int) error {
	return fmt.Errorf("the array has %d axes; the limit of a header is %d", count, maxAxes)
}

package arrayfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// Stream writes the elements of the array with that name: little-endian bytes in row-major order, and whole
// elements at each Write.
type Stream func(name string, w io.Writer) error

// Source calls use, during which its arrays do not change, and returns its error.
type Source func(use func(Stream) error) error

// encoder writes a whole file.
type encoder func(file io.Writer, elements Stream) error

// Save stores one array. If anything fails, an earlier file of that name stays as it was.
func Save(path string, a Array, source Source) error {
	f, err := formatOf(path, "Save", false)
	if err != nil {
		return named(path, err)
	}
	var encode encoder
	if f == formatNPY {
		encode, err = npyEncoder(a)
	} else {
		encode, err = tableEncoder(a, f.separator())
	}
	if err != nil {
		return named(path, err)
	}
	return named(path, save(path, []Array{a}, source, encode))
}

// SaveAll is Save for several arrays with distinct names. Only .npz can be compressed.
func SaveAll(path string, arrays []Array, compress bool, source Source) error {
	f, err := formatOf(path, "Save", true)
	if err != nil {
		return named(path, err)
	}
	for _, a := range arrays {
		if !utf8.ValidString(a.Name) || strings.Contains(a.Name, "\x00") {
			return named(path, within(a.Name, errors.New("a name must be UTF-8 text with no NUL")))
		}
	}
	arrays = slices.SortedFunc(slices.Values(arrays), func(a, b Array) int { return strings.Compare(a.Name, b.Name) })
	var encode encoder
	switch {
	case f == formatNPZ:
		encode, err = npzEncoder(arrays, compress)
	case compress:
		err = errors.New("a .safetensors file cannot be compressed; use SaveAll, or else .npz")
	default:
		encode, err = safetensorsEncoder(arrays)
	}
	if err != nil {
		return named(path, err)
	}
	return named(path, save(path, arrays, source, encode))
}

func save(path string, arrays []Array, source Source, encode encoder) error {
	sizes, total := map[string]int64{}, int64(0)
	for _, a := range arrays {
		size, err := dataSize(a.DType, a.Shape)
		if err != nil {
			return err
		}
		sizes[a.Name], total = size, total+size
	}
	j := begin("Saving", path, total)
	defer j.end()
	return j.replace(path, func(file io.Writer) error {
		return source(func(stream Stream) error {
			return encode(file, func(name string, w io.Writer) error {
				out := &output{to: w, job: j}
				if err := stream(name, out); err != nil {
					return err
				}
				if out.bytes != sizes[name] {
					return fmt.Errorf("the array has %d bytes, but %d were given", sizes[name], out.bytes)
				}
				return nil
			})
		})
	})
}

// output passes on elements as a job's progress, and fails once that is interrupted.
type output struct {
	to    io.Writer
	job   *job
	bytes int64
}

// pieceBytes takes a few milliseconds to print or to compress, which is as long as an interrupt waits.
const pieceBytes = 256 << 10

func (o *output) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, pieceBytes) {
		if err := o.job.advance(len(piece)); err != nil {
			return written, err
		}
		n, err := o.to.Write(piece)
		written, o.bytes = written+n, o.bytes+int64(n)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

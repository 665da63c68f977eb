package arrayfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// Stream writes the elements of the array with that name: little-endian bytes in row-major order, and whole
// elements at each Write. Where stored is not nil, it may have them written there instead, and reports that.
type Stream func(name string, w io.Writer, stored *sharedfile.Elements) (inPlace bool, err error)

// Source calls use, during which its arrays do not change, and returns its error. The file is nil unless its
// format lets others write the elements.
type Source func(file *sharedfile.File, use func(Stream) error) error

// elementWriter has the elements of the array with that name follow what is in w.
type elementWriter func(name string, w io.Writer) error

// encoder writes a whole file.
type encoder func(file io.Writer, elements elementWriter) error

// Save stores one array. If anything fails, an earlier file of that name stays as it was.
func Save(path string, a Array, source Source) error {
	f, err := formatOf(path, "Save", false)
	if err != nil {
		return named(path, err)
	}
	var encode encoder
	var start int
	if f == formatNPY {
		start = len(NPYHeader(a.DType, a.Shape))
		encode, err = npyEncoder(a)
	} else {
		encode, err = tableEncoder(a, f.separator())
	}
	if err != nil {
		return named(path, err)
	}
	return named(path, save(path, []Array{a}, source, encode, start))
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
	var start int
	switch {
	case f == formatNPZ:
		encode, err = npzEncoder(arrays, compress)
	case compress:
		err = errors.New("a .safetensors file cannot be compressed; use SaveAll, or else .npz")
	default:
		encode, start, err = safetensorsEncoder(arrays)
	}
	if err != nil {
		return named(path, err)
	}
	return named(path, save(path, arrays, source, encode, start))
}

// save takes the offset from which the elements lie in the file as they are, or zero if they do not.
func save(path string, arrays []Array, source Source, encode encoder, start int) error {
	sizes, dtypes, total := map[string]int64{}, map[string]kernel.DType{}, int64(0)
	for _, a := range arrays {
		size, err := dataSize(a.DType, a.Shape)
		if err != nil {
			return err
		}
		sizes[a.Name], dtypes[a.Name], total = size, a.DType, total+size
	}
	j := begin("Saving", path, total)
	defer j.end()
	err := j.replace(path, func(draft *os.File, file *bufio.Writer) error {
		var shared *sharedfile.File
		offset := int64(start)
		if start > 0 {
			shared = &sharedfile.File{Own: draft, Size: offset + total, New: true, Advance: j.advance}
		}
		return source(shared, func(stream Stream) error {
			return encode(file, func(name string, w io.Writer) error {
				var stored *sharedfile.Elements
				if shared != nil {
					stored = &sharedfile.Elements{File: shared, Offset: offset, DType: dtypes[name]}
				}
				out := &output{to: w, job: j}
				inPlace, err := stream(name, out, stored)
				switch offset += sizes[name]; {
				case err != nil:
				case inPlace:
					if err = file.Flush(); err == nil {
						_, err = draft.Seek(offset, io.SeekStart)
					}
				case out.bytes != sizes[name]:
					err = fmt.Errorf("the array has %d bytes, but %d were given", sizes[name], out.bytes)
				}
				return err
			})
		})
	})
	if errors.Is(err, sharedfile.ErrUnshared) || errors.Is(err, fs.ErrNotExist) { // an interrupt takes the draft from under the ranks
		return cmp.Or(j.advance(0), err)
	}
	return err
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

package arrayfile

import (
	"errors"
	"io"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// elementReader gives a number of bytes of elements, in the form in which devices hold them.
type elementReader struct {
	source    io.Reader
	left      int64
	dtype     kernel.DType
	bigEndian bool
	word      int // the bytes that are reversed together; 1 in a little-endian file

	spare []byte // the rest of a word for which the last Read had no room
}

func newElementReader(source io.Reader, size int64, t kernel.DType, bigEndian bool) *elementReader {
	r := &elementReader{source: source, left: size, dtype: t, bigEndian: bigEndian, word: 1}
	if bigEndian {
		r.word = t.Component().Size()
	}
	return r
}

func (r *elementReader) Read(p []byte) (int, error) {
	if len(r.spare) == 0 {
		if r.left == 0 {
			return 0, io.EOF
		}
		if len(p) >= r.word {
			return r.fill(p[:min(int64(len(p)-len(p)%r.word), r.left)])
		}
		word := make([]byte, r.word)
		if _, err := r.fill(word); err != nil {
			return 0, err
		}
		r.spare = word
	}
	n := copy(p, r.spare)
	r.spare = r.spare[n:]
	return n, nil
}

func (r *elementReader) fill(words []byte) (int, error) {
	if _, err := io.ReadFull(r.source, words); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, sharedfile.ErrShrank
	} else if err != nil {
		return 0, err
	}
	r.left -= int64(len(words))
	sharedfile.Normalize(words, r.dtype, r.bigEndian)
	return len(words), nil
}

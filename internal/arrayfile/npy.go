package arrayfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

const (
	magic          = "\x93NUMPY"
	maxHeaderBytes = 10000
	maxAxes        = 64
	dataAlignment  = 64
)

var kindLetters = map[kernel.Kind]string{
	kernel.KindBool: "b", kernel.KindUnsigned: "u", kernel.KindSigned: "i", kernel.KindFloat: "f", kernel.KindComplex: "c",
}

// typeCode returns NumPy's code for a dtype other than bfloat16, such as "f4".
func typeCode(t kernel.DType) string { return kindLetters[t.Kind()] + strconv.Itoa(t.Size()) }

func loadNPY(in *input, take Take) error {
	file := in.from(0)
	h, elements, err := readNPY(file, in.size)
	if err != nil {
		return err
	}
	offset, _ := file.Seek(0, io.SeekCurrent) // which cannot fail
	a := h.array("")
	a.Stored = &sharedfile.Elements{File: in.shared, Offset: offset, DType: h.dtype, BigEndian: h.bigEndian}
	return take(a, elements)
}

// readNPY reads up to the elements of a .npy file of a known size, and returns a reader of those.
func readNPY(r io.Reader, fileSize int64) (header, *elementReader, error) {
	file := &io.LimitedReader{R: r, N: fileSize}
	text, err := readHeaderText(file)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("the file is truncated: it ends in its header, after %d bytes", fileSize)
	}
	if err != nil {
		return header{}, nil, err
	}
	h, err := parseHeader(text)
	if err != nil {
		return header{}, nil, err
	}
	size, err := dataSize(h.dtype, h.shape)
	if err != nil {
		return header{}, nil, err
	}
	if size > file.N {
		return header{}, nil, fmt.Errorf("the file is truncated: its header claims %s%v, which is %s, but %s of that is missing",
			h.dtype, h.shape, bytesize.Format(size), bytesize.Format(size-file.N))
	}
	return h, newElementReader(r, size, h.dtype, h.bigEndian), nil
}

func readHeaderText(r io.Reader) (string, error) {
	var start [len(magic) + 2]byte
	n, err := io.ReadFull(r, start[:])
	if !strings.HasPrefix(magic, string(start[:min(n, len(magic))])) {
		return "", errors.New("not a .npy file: it does not start with NumPy's signature")
	}
	if err != nil {
		return "", err
	}
	major, minor := start[len(magic)], start[len(magic)+1]
	if major < 1 || major > 3 || minor != 0 {
		return "", fmt.Errorf(".npy version %d.%d is not supported; supported: 1.0, 2.0 and 3.0", major, minor)
	}
	var field [4]byte
	if _, err := io.ReadFull(r, field[:2*min(major, 2)]); err != nil {
		return "", err
	}
	length := binary.LittleEndian.Uint32(field[:])
	if length > maxHeaderBytes {
		return "", fmt.Errorf("the header claims to have %d bytes; the limit is %d", length, maxHeaderBytes)
	}
	text := make([]byte, length)
	_, err = io.ReadFull(r, text)
	return string(text), err
}

func npyEncoder(a Array) (encoder, error) {
	if a.DType == kernel.BFloat16 {
		return nil, errors.New("NumPy's formats have no bfloat16; use SaveAll with .safetensors, or save a.AsType(xp.Float32), which loses nothing")
	}
	return func(file io.Writer, elements elementWriter) error {
		if _, err := file.Write(NPYHeader(a.DType, a.Shape)); err != nil {
			return err
		}
		return elements(a.Name, file)
	}, nil
}

// NPYHeader returns what comes before the row-major elements in a .npy file of version 1. The dtype is not bfloat16.
func NPYHeader(t kernel.DType, shape []int) []byte {
	order := "<"
	if t.Size() == 1 {
		order = "|"
	}
	lengths := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		lengths += ","
	}
	const lengthAt, textAt = len(magic) + 2, len(magic) + 4
	start := fmt.Appendf([]byte(magic+"\x01\x00\x00\x00"),
		"{'descr': '%s%s', 'fortran_order': False, 'shape': (%s), }", order, typeCode(t), lengths)
	start = append(start, bytes.Repeat([]byte{' '}, dataAlignment-1-len(start)%dataAlignment)...)
	start = append(start, '\n')
	binary.LittleEndian.PutUint16(start[lengthAt:], uint16(len(start)-textAt))
	return start
}

// ReadNPY reads the header of a .npy file of a known size, and returns a reader of its elements.
func ReadNPY(file io.Reader, size int64) (Array, io.Reader, error) {
	h, elements, err := readNPY(file, size)
	return h.array(""), elements, err
}

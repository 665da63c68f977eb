package arrayfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

func npy(header, data string) []byte {
	return slices.Concat([]byte(magic+"\x02\x00"), littleEndian(uint32(len(header))), []byte(header+data))
}

func TestNumPysFilesLoad(t *testing.T) {
	for name, want := range map[string]struct {
		array string
		data  []byte
	}{
		"version1":           {"int64[2 3] false", littleEndian[int64](0, 1, 2, 3, 4, 5)},
		"version2":           {"float32[5] false", littleEndian[float32](1.5, -2.25, 3, 4, 5)},
		"version3":           {"uint8[2 2] false", []byte{1, 2, 254, 255}},
		"big_endian_int":     {"int32[5] false", littleEndian[int32](1, -2, 258, 70000, -70000)},
		"big_endian_float":   {"float64[3] false", littleEndian(0.1, -2.5, 1000.125)},
		"big_endian_complex": {"complex128[2] false", littleEndian(1.5-2i, 7+0.125i)},
		"fortran":            {"int16[5 3] true", littleEndian[int16](0, 3, 6, 9, 12, 1, 4, 7, 10, 13, 2, 5, 8, 11, 14)},
		"bool":               {"bool[2 3] false", []byte{1, 0, 1, 0, 0, 1}},
		"no_axes":            {"float64[] false", littleEndian(2.5)},
		"empty":              {"int32[0 3] false", nil},
	} {
		for _, pace := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.OneByteReader} {
			var array string
			var data []byte
			err := Load("testdata/"+name+".npy", kernel.Float64, func(a Array, elements io.Reader) error {
				array, data = fmt.Sprintf("%s%v %t", a.DType, a.Shape, a.Fortran), must(io.ReadAll(pace(elements)))
				return nil
			})
			if err != nil || array != want.array || !bytes.Equal(data, want.data) {
				t.Errorf("%s: got %s %v and %v, want %v", name, array, data, err, want)
			}
		}
	}
}

func TestSaveWritesWhatNumPyWrote(t *testing.T) {
	for _, name := range []string{"version1", "bool", "no_axes", "empty"} {
		original, path := "testdata/"+name+".npy", filepath.Join(t.TempDir(), "a.NPY")
		err := Load(original, kernel.Float64, func(a Array, elements io.Reader) error {
			return saveOne(path, a.DType, a.Shape, writing(must(io.ReadAll(elements))))
		})
		if err != nil || !bytes.Equal(must(os.ReadFile(path)), must(os.ReadFile(original))) {
			t.Errorf("%s: error %v, or other bytes", name, err)
		}
	}
}

func TestHeadersOfOtherWritersLoad(t *testing.T) {
	for _, header := range []string{
		`{"shape":(2L,1L),"descr":"b1","fortran_order":False}`,
		"{ 'fortran_order' : True ,\n 'descr': '=b1', 'shape': ( 2 , 1 , ) , }  \n",
	} {
		file := npy(header, "\x00\x07 and what follows")
		h, elements, err := readNPY(bytes.NewReader(file), int64(len(file)))
		if err != nil || !slices.Equal(h.shape, []int{2, 1}) || !bytes.Equal(must(io.ReadAll(elements)), []byte{0, 1}) {
			t.Errorf("%s: got %v, %v", header, h, err)
		}
	}
}

func TestBadFilesAreErrorsThatNameThem(t *testing.T) {
	sample := func(name string) []byte { return must(os.ReadFile("testdata/" + name + ".npy")) }
	with := func(descr, shape string) []byte {
		return npy(fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s}", descr, shape), "12345678")
	}
	for i, c := range []struct {
		file []byte
		want string
	}{
		{sample("truncated"), "is missing"},
		{sample("claims_too_much"), "claims"},
		{sample("cut_in_header"), "ends in its header"},
		{sample("objects"), "Python objects"},
		{sample("structured"), "structured"},
		{nil, "after 0 bytes"},
		{[]byte("1,2,3\n"), "not a .npy file"},
		{[]byte(magic + "\x04\x00"), "version 4.0"},
		{[]byte(magic + "\x02\x00\xff\xff\xff\xff"), "the limit is 10000"},
		{with("<U3", "(1,)"), `"<U3" is not supported`},
		{with("<V2", "(1,)"), "bfloat16"},
		{with("<f8", "(-1,)"), "shape [-1]"},
		{with("<f8", "(0, 4294967296, 4294967296)"), "no array can have"},
		{with("<f8", "(1.5,)"), "(1.5,)"},
		{with("<f8", "("+strings.Repeat("1,", 65)+")"), "65 axes"},
		{with("<f8", "(1,), 'more': True"), "damaged"},
		{with("<f8", "(1,), 'shape': ()"), "damaged"},
		{with("<f8", "(1,)} {"), "damaged"},
	} {
		path := filepath.Join(t.TempDir(), "bad.npy")
		if err := os.WriteFile(path, c.file, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := Load(path, kernel.Float64, ignore); err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("file %d: error %v, want %q", i, err, c.want)
		}
	}
	if err := Load("missing.npy", kernel.Float64, ignore); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file: error %v", err)
	}
	wantError(t, Load("a.mat", kernel.Float64, ignore), "supported: .npy")
}

func TestAFileThatShrinksIsAnError(t *testing.T) {
	_, err := io.ReadAll(newElementReader(strings.NewReader("1234"), 8, kernel.Int32, false))
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("error %v", err)
	}
}

func FuzzAnAcceptedFileHoldsItsElements(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*.npy")) {
		f.Add(must(os.ReadFile(path)))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		h, elements, err := readNPY(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return
		}
		want := h.dtype.Size()
		for _, length := range h.shape {
			want *= length
		}
		if data, err := io.ReadAll(elements); err != nil || len(data) != want {
			t.Errorf("%s%v: read %d bytes, error %v", h.dtype, h.shape, len(data), err)
		}
	})
}

package arrayfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func littleEndian[T any](values ...T) []byte {
	return must(binary.Append(nil, binary.LittleEndian, values))
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// loaded is an array and its elements.
type loaded struct {
	Array
	data []byte
}

func collect(all *[]loaded) Take {
	return func(a Array, elements io.Reader) error {
		data, err := io.ReadAll(elements)
		*all = append(*all, loaded{a, data})
		return err
	}
}

func ignore(Array, io.Reader) error { return nil }

// inMemory stands in for a file with that content.
func inMemory(t testing.TB, file []byte) *input {
	j := begin("Loading", "memory", int64(len(file)))
	t.Cleanup(j.end)
	return &input{bytes.NewReader(file), int64(len(file)), j, nil}
}

func saveOne(path string, t kernel.DType, shape []int, write func(io.Writer) error) error {
	return Save(path, Array{DType: t, Shape: shape}, func(_ *sharedfile.File, use func(Stream) error) error {
		return use(func(_ string, w io.Writer, _ *sharedfile.Elements) (bool, error) { return false, write(w) })
	})
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one with %q", err, word)
		}
	}
}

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
	if err := Load("a.mat", kernel.Float64, ignore); err == nil || !strings.Contains(err.Error(), "supported: .npy") {
		t.Errorf("another extension: error %v", err)
	}
}

func TestAFileThatShrinksIsAnError(t *testing.T) {
	_, err := io.ReadAll(newElementReader(strings.NewReader("1234"), 8, kernel.Int32, false))
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("error %v", err)
	}
}

func TestAFailedSaveLeavesOnlyTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.npy")
	if err := saveOne(path, kernel.Uint8, []int{2}, writing([]byte{1, 2})); err != nil {
		t.Fatal(err)
	}
	old := must(os.ReadFile(path))
	for want, err := range map[string]error{
		"device lost":      saveOne(path, kernel.Uint8, []int{2}, func(io.Writer) error { return errors.New("device lost") }),
		"but 1 were given": saveOne(path, kernel.Uint8, []int{2}, writing([]byte{1})),
		".safetensors":     saveOne(path, kernel.BFloat16, []int{1}, writing([]byte{1, 2})),
		"no extension":     saveOne(filepath.Join(folder, "a"), kernel.Uint8, nil, writing([]byte{1})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	if !bytes.Equal(must(os.ReadFile(path)), old) || len(must(os.ReadDir(folder))) != 1 {
		t.Errorf("the folder has changed: %v", must(os.ReadDir(folder)))
	}
}

func TestSaveKeepsPermissionsAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	t.Chdir(t.TempDir())
	err := errors.Join(os.WriteFile("usual", nil, 0o666), os.WriteFile("private.npy", nil, 0o600), os.Symlink("private.npy", "link.npy"),
		saveOne("link.npy", kernel.Uint8, nil, writing([]byte{1})), saveOne("new.npy", kernel.Uint8, nil, writing([]byte{1})))
	if err != nil {
		t.Fatal(err)
	}
	if private := must(os.Stat("private.npy")); private.Mode() != 0o600 || private.Size() == 0 {
		t.Errorf("the link's target has mode %v and %d bytes", private.Mode(), private.Size())
	}
	if got, want := must(os.Stat("new.npy")).Mode(), must(os.Stat("usual")).Mode(); got != want {
		t.Errorf("a new file has mode %v, want %v", got, want)
	}
}

func TestSavingFollowsALinkToAFileThatIsYetToBe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows makes symbolic links only with a privilege")
	}
	t.Chdir(t.TempDir())
	save := func(path string) error { return saveOne(path, kernel.Uint8, nil, writing([]byte{1})) }
	err := errors.Join(os.Mkdir("disk", 0o700), os.Symlink("disk/next.npy", "link.npy"), os.Symlink("real.npy", "disk/next.npy"),
		os.Symlink("loop.npy", "loop.npy"), os.Symlink("unmounted/real.npy", "astray.npy"), save("link.npy"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat("disk/real.npy"); err != nil {
		t.Error(err)
	}
	if save("loop.npy") == nil || save("astray.npy") == nil {
		t.Error("a link that leads nowhere has been replaced")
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

package xarray_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/machine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestEveryDTypeSurvivesAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.npy")
	for dtype := xp.Bool; dtype <= xp.Complex128; dtype++ {
		a := xp.Arange(30).Reshape(5, 6).AsType(dtype).Slice("::-1, 1::2").T()
		err := xp.Save(path, a)
		if dtype == xp.BFloat16 {
			same(t, "bfloat16 is refused", err != nil && strings.Contains(err.Error(), "bfloat16"), true)
			continue
		}
		b, loadErr := xp.Load(path, xp.Split(0, 1))
		same(t, "the errors", errors.Join(err, loadErr), nil)
		prints(t, fmt.Sprint(dtype, " [3 5] split(0,1) ", a.Values()), b.DType(), b.Shape(), b.Layout(), b.Values())
	}
}

func TestAFileInFortranOrderLoadsIntoAnyLayout(t *testing.T) {
	header := "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n"
	data := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
	path := filepath.Join(t.TempDir(), "F.NPY")
	same(t, "writing", os.WriteFile(path, append(data, 0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6), 0o600), nil)
	for _, layout := range []xp.Layout{xp.Split(0), xp.Split(1), xp.Replicated()} {
		s := xp.Measure(func() {
			a, err := xp.Load(path, xp.Float32, layout)
			prints(t, "<nil> float32 [2 3] [1 2 3 4 5 6]", err, a.DType(), a.Shape(), a.Ints())
		})
		same(t, "bytes between devices", s.Moved, 0)
	}
}

func TestFilesReturnTheirErrors(t *testing.T) {
	folder := t.TempDir()
	_, err := xp.Load(filepath.Join(folder, "missing.npy"))
	same(t, "a missing file", errors.Is(err, os.ErrNotExist), true)
	same(t, "a missing folder", errors.Is(xp.Save(filepath.Join(folder, "no", "a.npy"), xp.Ones(1)), os.ErrNotExist), true)
	prints(t, "Save: the array is nil", xp.Save(filepath.Join(folder, "a.npy"), nil))
	same(t, "saving", xp.Save(filepath.Join(folder, "a.npy"), xp.Ones(3)), nil)
	_, err = xp.Load(filepath.Join(folder, "a.npy"), xp.Split(1))
	same(t, "a layout that does not suit", err != nil && strings.Contains(err.Error(), "a.npy: split(1)"), true)
}

// throughFile saves an array in the format of path, and loads it again.
func throughFile(path string, a *xp.Array, spec ...any) (*xp.Array, error) {
	save := xp.SaveAll
	switch filepath.Ext(path) {
	case ".NPZ":
		save = xp.SaveCompressed
	case ".npy", ".csv", ".tsv":
		if err := xp.Save(path, a); err != nil {
			return nil, err
		}
		return xp.Load(path, spec...)
	}
	if err := save(path, map[string]*xp.Array{"../a/é": a, "": a}); err != nil {
		return nil, err
	}
	arrays, err := xp.LoadAll(path, spec...)
	return arrays["../a/é"], err
}

var fileNames = []string{"a.npy", "a.npz", "a.NPZ", "a.safetensors", "a.csv", "a.tsv"}

// checkWithBareDevices checks a property on the usual devices, which hide that they may be addressable, and on bare ones.
func checkWithBareDevices(t *testing.T, property func(*rapid.T)) {
	rapid.Check(t, property)
	on(t, 3, 0) // for its cleanup, which brings the usual ones back
	bare, err := machine.Open(kind+":4", 1<<30)
	same(t, "opening", err, nil)
	same(t, "installing", engine.Install(bare), nil)
	rapid.Check(t, property)
}

func TestAnyViewSurvivesAnyFormatIntoAnyLayout(t *testing.T) {
	folder := t.TempDir()
	checkWithBareDevices(t, func(t *rapid.T) {
		m, name := drawView(t, drawArray(t, drawShape(t), -99, 99)), rapid.SampledFrom(fileNames).Draw(t, "name")
		shape := append([]int{}, m.shape...)
		if strings.HasSuffix(name, "sv") {
			if len(shape) > 2 || size(shape) == 0 {
				name = "a.npy"
			} else {
				shape = append(shape, 1, 1)[:2]
			}
		}
		layout := drawLayout(t, shape)
		b, err := throughFile(filepath.Join(folder, name), m.Array, layout)
		same(t, "the error", err, nil)
		prints(t, fmt.Sprint(shape, m.values())+" "+where(xp.Zeros(shape, layout)), b.Shape(), b.Ints(), where(b))
	})
}

// saveInFortranOrder saves the transpose, and then has the header call it the array in Fortran order.
func saveInFortranOrder(t reporter, path string, a *xp.Array) {
	same(t, "saving", xp.Save(path, a.T()), nil)
	file, err := os.ReadFile(path)
	same(t, "reading", err, nil)
	header := fmt.Sprintf("{'descr': '<i8', 'fortran_order': True, 'shape': (%s)}", strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Shape()), "[]"), " ", ","))
	start := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	same(t, "writing", os.WriteFile(path, slices.Concat(start, []byte(header), file[len(file)-int(a.Bytes()):]), 0o600), nil)
}

func TestAnyShapeInFortranOrderLoadsIntoAnyLayout(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.npy")
	checkWithBareDevices(t, func(t *rapid.T) {
		m := drawArray(t, drawShape(t), -99, 99)
		saveInFortranOrder(t, path, m.Array)
		var b *xp.Array
		var err error
		layout := drawLayout(t, m.shape)
		loading := xp.Measure(func() { b, err = xp.Load(path, layout) })
		same(t, "the error", err, nil)
		uploading := xp.Measure(func() { xp.From(m.values(), m.shape, layout) })
		same(t, "bytes from Host", loading.HostMoved, uploading.HostMoved)
		prints(t, fmt.Sprint(m.shape, m.values()), b.Shape(), b.Ints())
	})
}

func TestEachFormatKeepsItsDTypesExactlyAndNamesAnotherForTheRest(t *testing.T) {
	folder := t.TempDir()
	for dtype := xp.Bool; dtype <= xp.Complex128; dtype++ {
		a := xp.From([][]int64{{0, 1}, {-1, 1<<62 + 1}}).AsType(dtype)
		if dtype >= xp.Float16 {
			a = xp.From([][]float64{{0, 0.1}, {-1.0 / 3, 6e-5}}, dtype)
		}
		for _, name := range fileNames {
			var spec []any
			other, table := "", strings.HasSuffix(name, "sv")
			switch {
			case table && dtype >= xp.Complex64:
				other = "use .npy"
			case table && dtype < xp.Float16:
				spec = []any{dtype}
			case name == "a.safetensors" && dtype == xp.Complex128:
				other = "use .npz"
			case !table && name != "a.safetensors" && dtype == xp.BFloat16:
				other = "with .safetensors"
			}
			b, err := throughFile(filepath.Join(folder, name), a, spec...)
			if other != "" {
				same(t, fmt.Sprint(err, " names ", other), err != nil && strings.Contains(err.Error(), other), true)
				continue
			}
			same(t, "the error", err, nil)
			same(t, fmt.Sprint(dtype, " in ", name), xp.Equal(a, b) && (table || b.DType() == dtype), true)
		}
	}
}

func TestAFileLargerThanADeviceLoadsInEitherOrder(t *testing.T) {
	on(t, 4, 16<<20)
	path, values := filepath.Join(t.TempDir(), "a.npy"), func() *xp.Array { return xp.Arange(2400*1000).Reshape(2400, 1000) }
	for _, save := range []func(){
		func() { same(t, "saving", xp.Save(path, values()), nil) },
		func() { saveInFortranOrder(t, path, values()) },
	} {
		save()
		a, err := xp.Load(path)
		same(t, "the error", err, nil)
		same(t, "the values", xp.Equal(a, values()), true)
	}
}

func TestALargePartialArrayIsCombinedASlabAtATime(t *testing.T) {
	on(t, 2, 1<<29)
	const length = 5 << 20
	a, path := xp.Arange(length).WithMode(xp.PartialSum), filepath.Join(t.TempDir(), "a.npy")
	same(t, "saving", xp.Save(path, a.Slice("::-1")), nil)
	same(t, "Host held less than the array", xp.Memory(xp.Host).Peak < a.Bytes(), true)
	b, err := xp.Load(path)
	prints(t, "<nil> sum true", err, a.Mode(), xp.Equal(b, xp.Arange(length-1, -1, -1)))
	same(t, "read into Go", a.Ints()[length-2], length-2)
}

func TestSeveralArraysReturnTheirErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	one := map[string]*xp.Array{"a": xp.Ones(2, 2), "bias": xp.Ones(2)}
	same(t, "saving", xp.SaveAll("a.npz", one), nil)
	loadError := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"a.npz: a .npz file holds arrays by name; use LoadAll": loadError(xp.Load("a.npz")),
		"a.npy: a .npy file holds one array; use Save":         xp.SaveAll("a.npy", one),
		`a.npz: array "bias": split(1)`:                        loadError(xp.LoadAll("a.npz", xp.Split(1))),
		`a.npz: array "b": the array is nil`:                   xp.SaveAll("a.npz", map[string]*xp.Array{"b": nil}),
		"no NUL":                                               xp.SaveAll("a.npz", map[string]*xp.Array{"a\x00": xp.Ones(1)}),
		"reserves that name":                                   xp.SaveAll("a.safetensors", map[string]*xp.Array{"__metadata__": xp.Ones(1)}),
		"cannot be compressed":                                 xp.SaveCompressed("a.safetensors", one),
		"at most two axes":                                     xp.Save("a.csv", xp.Ones(1, 1, 1)),
		"limit of a table":                                     xp.Save("a.csv", xp.Ones(1, 3e6)),
	} {
		same(t, fmt.Sprint(err, " has ", want), err != nil && strings.Contains(err.Error(), want), true)
	}
	left, err := filepath.Glob("*")
	prints(t, "[a.npz] <nil>", left, err)
}

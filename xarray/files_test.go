package xarray_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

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

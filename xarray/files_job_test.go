package xarray_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/arrayfile"
	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/machine"
	"github.com/xrepl-go/xrepl/internal/remote/remotetest"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// inJob runs the rest of a test in an empty folder, on three ranks of which the middle one has two devices.
func inJob(t *testing.T, memory int64) *remotetest.Job {
	if runtime.GOOS != "linux" {
		t.Skip("there are jobs only on Linux")
	}
	j, err := remotetest.Start(3, func(rank int) ([]device.Device, error) { return cpu.Open(1+rank%2, memory), nil })
	same(t, "starting", err, nil)
	devices, err := j.Open("", 0)
	same(t, "opening", err, nil)
	same(t, "installing", engine.Install(&machine.Machine{Devices: devices, Host: cpu.Host(1 << 30)}), nil)
	installed = setup{}
	t.Chdir(t.TempDir())
	t.Cleanup(func() {
		useUsual()
		same(t, "ending", j.End(), nil)
	})
	return j
}

// detour returns why some of the work went through the controller, or "".
func detour(s xp.Stats) string {
	for _, transfer := range s.Transfers {
		if _, why, found := strings.Cut(transfer.Reason, " through the controller, as "); found {
			return why
		}
	}
	return ""
}

// endsIn checks the elements of a file of int64, without the help of Load.
func endsIn(t reporter, path string, values []int) {
	t.Helper()
	var want []byte
	for _, v := range values {
		want = binary.LittleEndian.AppendUint64(want, uint64(v))
	}
	file, err := os.ReadFile(path)
	same(t, "reading", err, nil)
	same(t, path+" ends in the elements", bytes.HasSuffix(file, want), true)
}

func loaded(t reporter, path string, spec ...any) *xp.Array {
	t.Helper()
	a, err := xp.Load(path, spec...)
	same(t, "loading", err, nil)
	return a
}

func TestRanksSaveAnyViewAndLoadItIntoAnyLayout(t *testing.T) {
	inJob(t, 1<<30)
	rapid.Check(t, func(t *rapid.T) {
		m := drawView(t, drawArray(t, drawShape(t), -99, 99))
		layout, dtype := drawLayout(t, m.shape), rapid.SampledFrom([]xp.DType{xp.Int64, xp.Int8, xp.Float32}).Draw(t, "dtype")
		name := rapid.SampledFrom([]string{"a.npy", "a.safetensors", "Fortran.npy"}).Draw(t, "name")
		var b *xp.Array
		var err error
		s := xp.Measure(func() {
			if name == "Fortran.npy" {
				saveInFortranOrder(t, name, m.Array)
				b, err = xp.Load(name, layout, dtype)
			} else if b, err = throughFile(name, m.Array, layout, dtype); err == nil {
				endsIn(t, name, m.values())
			}
		})
		same(t, "the error", err, nil)
		same(t, "the elements kept off the controller: "+detour(s), detour(s) == "" || detour(s) == "a block lies on Host", true)
		prints(t, fmt.Sprint(dtype, m.shape, m.values())+" "+where(xp.Zeros(m.shape, layout)), b.DType(), b.Shape(), b.Ints(), where(b))
	})
}

func TestAFilesBytesAvoidTheLink(t *testing.T) {
	j, shape := inJob(t, 2<<20), []int{192, 512} // a device takes several rounds
	const n, size = 192 * 512, 192 * 512 * 8
	for name, c := range map[string]struct {
		layout    xp.Layout
		view      func(*xp.Array) *xp.Array
		exchanges bool // since the runs are short
	}{
		"rows":           {layout: xp.Split(0)},
		"columns":        {layout: xp.Split(1)},
		"a grid":         {layout: xp.Split(0, 1)},
		"replicas":       {layout: xp.Replicated()},
		"another order":  {layout: xp.Split(0).Order(1, 0)},
		"one device":     {layout: xp.On(2)},
		"dealt rows":     {layout: xp.Cyclic(0, 5)},
		"dealt elements": {layout: xp.Cyclic(1, 1), exchanges: true},
		"a turned view":  {layout: xp.Split(0), view: func(a *xp.Array) *xp.Array { return a.Slice("::-1").T() }},
		"a partial sum":  {layout: xp.Split(0), view: func(a *xp.Array) *xp.Array { return a.WithMode(xp.PartialSum) }, exchanges: true},
	} {
		t.Run(name, func(t *testing.T) {
			a := xp.Arange(n).Reshape(shape...).Reshard(c.layout)
			if c.view != nil {
				a = c.view(a)
			}
			var b *xp.Array
			before := j.Traffic()
			saving := xp.Measure(func() { same(t, "saving", xp.Save("a.npy", a), nil) })
			loading := xp.Measure(func() { b = loaded(t, "a.npy", c.layout) })
			after := j.Traffic()
			if link := after.Sent + after.Received - before.Sent - before.Received; link > size/20 {
				t.Errorf("%d bytes crossed the link, for a file of %d: %s%s", link, size, detour(saving), detour(loading))
			}
			same(t, "the bytes written", saving.HostMoved, size)
			same(t, "the devices exchange elements", saving.Moved+loading.Moved > 0, c.exchanges)
			endsIn(t, "a.npy", a.Ints())
			same(t, "the values", b.Ints(), a.Ints())
		})
	}
}

func TestShortRunsGoBySlabsFromAnyViewAndInEitherOrder(t *testing.T) {
	inJob(t, 2<<20)
	for _, layout := range []xp.Layout{xp.Split(1), xp.Split(1).Order(1, 0), xp.Cyclic(0, 1), xp.Pencil(0, 1).On(3, 1)} {
		a := xp.Arange(6*9001).Reshape(-1, 6).Reshard(layout).Slice("::-1, 1:")
		same(t, "saving", xp.Save("a.npy", a), nil)
		endsIn(t, "a.npy", a.Ints())
		same(t, "the values", loaded(t, "a.npy", layout, xp.Int32).Ints(), a.Ints())
		saveInFortranOrder(t, "a.npy", a)
		same(t, "the values in Fortran order", loaded(t, "a.npy", layout, xp.Int32).Ints(), a.Ints())
	}
}

func TestRanksKeepEveryDTypeAndReadEitherByteOrder(t *testing.T) {
	inJob(t, 1<<30)
	arrays := gridsFor(xp.Complex128)
	same(t, "the detour", detour(xp.Measure(func() {
		same(t, "saving", xp.SaveAll("a.safetensors", arrays), nil)
		holdsArrays(t, "a.safetensors", arrays)
	})), "")
	for descr, c := range map[string]struct{ data, want string }{
		">i2":  {"\x00\x01\x01\x00\xff\xfe", "[1 256 -2]"},
		"|b1":  {"\x00\x02\xff", "[0 1 1]"},
		">c16": {strings.Repeat("\x40\x08\x00\x00\x00\x00\x00\x00\x40\x10\x00\x00\x00\x00\x00\x00", 3), "[5 5 5]"},
	} {
		header := "{'descr': '" + descr + "', 'fortran_order': False, 'shape': (3,)}"
		start := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
		same(t, "writing", os.WriteFile("a.npy", append(start, header+c.data...), 0o600), nil)
		a := loaded(t, "a.npy")
		if a.DType() == xp.Complex128 {
			a = a.Abs()
		}
		prints(t, c.want, a.AsType(xp.Int64).Ints())
	}
}

// elsewhere opens the files of another folder, after copying each there if copies is set, as an overlay does.
func elsewhere(folder string, copies bool) func(string, int, fs.FileMode) (*os.File, error) {
	return func(path string, flag int, mode fs.FileMode) (*os.File, error) {
		other := filepath.Join(folder, filepath.Base(path))
		if info, err := os.Stat(path); err == nil && copies {
			data, _ := os.ReadFile(path)
			if err := errors.Join(os.WriteFile(other, data, 0o600), os.Chtimes(other, info.ModTime(), info.ModTime())); err != nil {
				return nil, err
			}
		}
		return os.OpenFile(other, flag, mode)
	}
}

func TestARankWithItsOwnDiskSendsTheElementsThroughTheController(t *testing.T) {
	j := inJob(t, 1<<30)
	const unshared = "rank 2 does not share the file: "
	for copies, want := range map[bool][2]string{
		false: {"no such file or directory", "no such file or directory"},
		true:  {"it writes to a copy", "it has another of that name"},
	} {
		j.Openers[2] = elsewhere(t.TempDir(), copies)
		a, b := xp.Arange(100).Eval(), (*xp.Array)(nil)
		same(t, "why Save takes a detour", detour(xp.Measure(func() { same(t, "saving", xp.Save("a.npy", a), nil) })), unshared+want[0])
		same(t, "why Load does", detour(xp.Measure(func() { b = loaded(t, "a.npy") })), unshared+want[1])
		endsIn(t, "a.npy", a.Ints())
		same(t, "the values", b.Ints(), a.Ints())
	}
}

func TestAFileThatIsReplacedDuringALoadIsNotMixedWithTheNewOne(t *testing.T) {
	j := inJob(t, 1<<30)
	same(t, "saving", errors.Join(xp.Save("a.npy", xp.Arange(8)), xp.Save("new.npy", xp.Arange(8).Neg())), nil)
	opened := 0
	j.Openers[2] = func(path string, flag int, mode fs.FileMode) (*os.File, error) {
		if opened++; opened == 2 { // after the proof
			_ = os.Rename("new.npy", path)
		}
		return os.OpenFile(path, flag, mode)
	}
	prints(t, "[0 1 2 3 4 5 6 7] [0 -1 -2 -3 -4 -5 -6 -7]", loaded(t, "a.npy").Ints(), loaded(t, "a.npy").Ints())
}

func TestOneRanksErrorKeepsTheOldFileAndTheJob(t *testing.T) {
	j := inJob(t, 1<<30)
	same(t, "saving", errors.Join(xp.Save("a.npy", xp.Arange(8)), os.Chmod("a.npy", 0o444)), nil)
	for want, c := range map[string]struct {
		cause error
		open  func() (*os.File, error)
	}{
		"rank 2: no space left on device": {syscall.ENOSPC, func() (*os.File, error) { return os.OpenFile("/dev/full", os.O_WRONLY, 0) }},
		"rank 2: permission denied":       {fs.ErrPermission, func() (*os.File, error) { return nil, syscall.EACCES }},
		"interrupted":                     {arrayfile.ErrInterrupted, func() (*os.File, error) { arrayfile.Interrupt(); return nil, syscall.ENOENT }},
	} {
		for sound := range 2 { // it strikes at the proof, or at the elements
			j.Openers[2] = func(path string, flag int, mode fs.FileMode) (*os.File, error) {
				if sound--; sound < 0 {
					return c.open()
				}
				return os.OpenFile(path, flag, mode)
			}
			err := xp.Save("a.npy", xp.Ones(100))
			prints(t, "Save: a.npy: "+want+" true", err, errors.Is(err, c.cause))
			files, _ := os.ReadDir(".")
			same(t, "the files", len(files), 1)
			endsIn(t, "a.npy", []int{0, 1, 2, 3, 4, 5, 6, 7})
		}
	}
	j.Openers[2] = func(string, int, fs.FileMode) (*os.File, error) { return nil, syscall.EACCES }
	_, err := xp.Load("a.npy")
	prints(t, "Load: a.npy: rank 2: permission denied", err)

	j.Openers[2] = os.OpenFile
	same(t, "saving afterwards", xp.Save("a.npy", xp.Arange(3)), nil)
	info, err := os.Stat("a.npy")
	same(t, "the error", err, nil)
	prints(t, "[0 1 2] -r--r--r--", loaded(t, "a.npy").Ints(), info.Mode())
}

func TestAFullDeviceOrHostSavesThroughTheControllerBesideOthers(t *testing.T) {
	inJob(t, 1<<20)
	full := xp.From(intmath.Counting(1<<17), []int{128, 1024}, xp.On(3))
	arrays := map[string]*xp.Array{"a": xp.Arange(9, xp.On(0)), "b": full.Slice("::-1"), "c": xp.Arange(7, xp.On(xp.Host)), "d": xp.Arange(5, xp.On(1))}
	s := xp.Measure(func() { same(t, "saving", xp.SaveAll("a.safetensors", arrays), nil) })
	same(t, "the detour", detour(s), "a device has no room to rearrange the elements")
	var values []int
	for _, name := range []string{"a", "b", "c", "d"} {
		values = append(values, arrays[name].Ints()...)
	}
	endsIn(t, "a.safetensors", values)
}

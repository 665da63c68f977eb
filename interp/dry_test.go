package interp_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/xarray"
)

func TestDryDevicesGiveNoValuesAndStayUsable(t *testing.T) {
	inTempDir(t)
	onDevices(t, "dry:4", 1<<30)
	s := observe(t, "a := xp.Arange(20); h := xp.From([]int{1, 2}, xp.On(xp.Host))")
	for _, read := range []string{
		"a.At(0)", "a.Sum().Int()", "a.Ints()", "h.Values()", "fmt.Println(a)", `fmt.Sprintf("%.1f", h)`, "a.String()", "xp.Equal(a, a)",
		`panic(xp.Save("a.npy", a))`, `panic(xp.SaveAll("a.npz", map[string]*xp.Array{"h": h}))`,
	} {
		s.shows(read, "it reads the array, and dry devices hold no values")
	}
	for _, undecided := range []string{
		"a.Sort()", "a.ArgSort()", "a[a > 3]", "a[a]", "a[a] = 1", "a.AddAt(a, 1)", "a.Median()", "xp.Rand(1<<20).Median()", "a.Unique()",
		"a.Nonzero()", "a.BinCount(4)", "a.TopK(3)", "collective.AllToAllV(a, a, nil)",
	} {
		s.shows(undecided, "the data decides")
	}
	s.shows("xp.Spawn(func(*xp.Task) { panic(a) })", "panic: a *xarray.Array that cannot be read")
	s.shows("xp.Arange(1<<26, xp.Int32).Shuffle()", "the seed decides", "at most 256 MiB")
	if table := s.shows("a[1:] - a[:-1]", "dry:3 14:19 40 B Modified 1"); strings.Contains(table, "values") {
		t.Errorf("the table is\n%s", table)
	}
	if files, _ := filepath.Glob("*"); files != nil {
		t.Errorf("there are the files %v", files)
	}
}

func TestADryShuffleMovesWhatARealOneDoes(t *testing.T) {
	var moved [2]string
	for i, spec := range []string{"cpu:3", "dry:3"} {
		onDevices(t, spec, 1<<26)
		for _, layout := range []xarray.Layout{xarray.Split(0), xarray.Cyclic(0, 1), xarray.Cyclic(0, 7), xarray.Cyclic(0, 900)} {
			a := xarray.Arange(5000, layout).Eval()
			stats := xarray.Measure(func() { a.Shuffle(xarray.Seeded(1)) })
			moved[i] += fmt.Sprintln(stats.Transfers, stats.Overhead, stats.Kernels, stats.Modeled)
		}
	}
	if moved[0] != moved[1] {
		t.Errorf("CPU devices give\n%sand dry ones\n%s", moved[0], moved[1])
	}
}

func TestADryTerabyteTakesNoMemory(t *testing.T) {
	onDevices(t, "dry:64", 80<<30)
	path := filepath.Join(t.TempDir(), "large.npy")
	header := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (16384, 16384), }")
	if err := errors.Join(os.WriteFile(path, []byte(header), 0o600), os.Truncate(path, int64(len(header))+1<<30)); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	stats := xarray.Measure(func() {
		a := xarray.Zeros(1<<19, 1<<19, xarray.Float32, xarray.On(xarray.Host)).Eval()
		a.Reshard(xarray.Split(0)).Reshard(xarray.Split(1))
		for _, layout := range []xarray.Layout{xarray.Split(0), xarray.Split(1)} {
			if _, err := xarray.Load(path, layout); err != nil {
				t.Error(err)
			}
		}
	})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; stats.HostMoved != 1<<40+2<<30 || stats.Moved != 1008<<30 || allocated > 200<<20 {
		t.Errorf("%d bytes came from the host and %d moved, with %d allocated", stats.HostMoved, stats.Moved, allocated)
	}
}

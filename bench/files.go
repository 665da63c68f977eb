//go:build ignore

// Command files writes sample files into a folder, and times their loading from the system's cache: each figure is
// the median of five loads, after a warm-up. peers_files.py then times NumPy on the same files.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	xp "github.com/xrepl-go/xrepl/xarray"
)

var (
	power = flag.Int("log2", 26, "the binary files hold 2^log2 float32 values")
	rows  = flag.Int("rows", 200_000, "the rows of the tables, which have ten columns")
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// warm touches more memory than six loads need, and gives it back. In a virtual machine, memory that has lain
// unused is several times slower at its first touch.
func warm(path string) {
	info, err := os.Stat(path)
	check(err)
	_ = bytes.Repeat([]byte{1}, 8*int(info.Size()))
	debug.FreeOSMemory()
}

// timed keeps each array to the end, so that every load needs fresh memory, as NumPy's does.
func timed(path string, load func(path string) *xp.Array) {
	warm(path)
	arrays, times := []*xp.Array{load(path)}, []float64{}
	for range 5 {
		start := time.Now()
		arrays = append(arrays, load(path))
		xp.Sync()
		times = append(times, time.Since(start).Seconds())
	}
	if !xp.Equal(arrays[0], arrays[5]) {
		log.Fatalf("two loads of %s differ", path)
	}
	slices.Sort(times)
	name := fmt.Sprintf("xrepl %s:%d", xp.Devices()[0].Name[:3], xp.NumDevices())
	fmt.Printf("%-14s%-26s%10.4f ms\n", name, "load "+filepath.Base(path), times[2]*1e3)
}

func single(name string, a *xp.Array) {
	path := filepath.Join(flag.Arg(0), name)
	check(xp.Save(path, a))
	timed(path, func(path string) *xp.Array {
		a, err := xp.Load(path)
		check(err)
		return a
	})
}

func archive(name string, a *xp.Array) {
	path := filepath.Join(flag.Arg(0), name)
	check(xp.SaveAll(path, map[string]*xp.Array{"a": a}))
	timed(path, func(path string) *xp.Array {
		arrays, err := xp.LoadAll(path)
		check(err)
		return arrays["a"]
	})
}

func main() {
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: files.go [-log2 N] [-rows N] FOLDER")
	}
	check(os.MkdirAll(flag.Arg(0), 0o777))
	single("random.npy", xp.Rand(1<<*power, xp.Float32))
	archive("random.npz", xp.Rand(1<<*power, xp.Float32))
	table := xp.Rand(*rows, 10)
	single("17-digits.csv", table)
	single("4-digits.csv", table.Mul(1e4).Round().Div(100))
	single("integers.csv", table.Mul(1000).AsType(xp.Int32))
}

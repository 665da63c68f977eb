package interp_test

import (
	"cmp"
	"embed"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/xarray"
)

var soakCells = flag.Int("soak", 0, "how many cells a soak runs")

// A soak's file has a cell on each line: those that prepare it, a line of three dashes, and the round that is repeated.
// $N is the number of the round, and $K a constant for kernels. After "// fails: " stands a part of the cell's error.
//
//go:embed testdata/soak
var soakFiles embed.FS

const (
	maxBytesPerCell = 2 << 10 // of the host's memory
	// A short soak may grow by this much in all, since caches and the collector's own memory have not settled.
	settlingHeap, settlingResident = 2 << 20, 32 << 20

	soakDevices  = 4
	deviceMemory = 64 << 20
	gpuConstants = 50 // the values of $K on a GPU, where each costs compilations
)

func TestSoakOfMixedCells(t *testing.T) { soak(t, "mixed.txt") }

func TestSoakOfGoroutinesAndTasks(t *testing.T) { soak(t, "concurrent.txt") }

// XREPL_TEST_DEVICES=gpu runs a soak on a GPU.
func soak(t *testing.T, file string) {
	s := newSoaker(t, file)
	s.repeat(soakDevices - 1) // which loads libraries, fills pools, and with round 0 gives each device its turn at a task
	before := s.measure()
	times := s.repeat(max((*soakCells+len(s.round)-1)/len(s.round), 5))
	after := s.measure()

	cells, tenth := int64(len(times)*len(s.round)), max(len(times)/10, 1)
	heap, resident := after.heap-before.heap, after.resident-before.resident
	first, last := median(times[:tenth]), median(times[len(times)-tenth:])
	t.Logf("%d cells left %d B each in the heap and %d B in the resident set; one took %.2f ms in the first tenth and %.2f ms in the last",
		cells, heap/cells, resident/cells, first*1e3, last*1e3)
	t.Logf("before: %+v\nafter: %+v", before, after)
	if after.inUse != before.inUse {
		t.Error("the use of device memory has changed")
	}
	if after.goroutines > before.goroutines+runtime.GOMAXPROCS(0)+soakDevices { // idle workers come and go
		t.Error("goroutines are left behind")
	}
	if heap > max(cells*maxBytesPerCell, settlingHeap) || resident > max(cells*maxBytesPerCell, settlingResident) && !hasRaceDetector() {
		t.Error("the host's memory has grown by more than 2 KiB a cell")
	}
}

// hasRaceDetector reports whether the race detector is built in, whose shadow memory fills the resident set.
func hasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

type soaker struct {
	*testing.T
	session *interp.Session
	gpu     bool
	round   []string
	rounds  int // so far
}

func newSoaker(t *testing.T, file string) *soaker {
	text, err := soakFiles.ReadFile("testdata/soak/" + file)
	if err != nil {
		t.Fatal(err)
	}
	kind := cmp.Or(os.Getenv("XREPL_TEST_DEVICES"), "cpu")
	onDevices(t, fmt.Sprintf("%s:%d", kind, soakDevices), deviceMemory)
	inTempDir(t)
	lines := slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	dashes := slices.Index(lines, "---")
	s := &soaker{T: t, session: interp.NewSession(interp.Options{Stdout: io.Discard}), gpu: kind == "gpu", round: lines[dashes+1:]}
	s.run(lines[:dashes], 0)
	return s
}

// repeat runs rounds, and returns the mean time of a cell in each.
func (s *soaker) repeat(rounds int) (times []time.Duration) {
	for range rounds {
		start := time.Now()
		s.rounds++
		s.run(s.round, s.rounds)
		times = append(times, time.Since(start)/time.Duration(len(s.round)))
	}
	return times
}

func (s *soaker) run(lines []string, n int) {
	k := n
	if s.gpu {
		k %= gpuConstants
	}
	numbers := strings.NewReplacer("$N", strconv.Itoa(n), "$K", strconv.Itoa(k+2))
	for _, line := range lines {
		cell, failure, fails := strings.Cut(numbers.Replace(line), " // fails: ")
		if err := s.session.Execute(cell); fails != (err != nil) || fails && !strings.Contains(err.Error(), failure) {
			s.Fatalf("%s: got the error %v, want %q", cell, err, failure)
		}
	}
}

type footprint struct {
	heap, resident int64
	inUse, peak    [soakDevices + 1]int64 // of each device, and of Host
	goroutines     int
}

// measure first runs round 0, so that the names hold arrays of the same sizes each time. Out[n] has a limit of its own.
func (s *soaker) measure() (f footprint) {
	s.run(s.round, 0)
	interp.DropOutputs(s.session)
	xarray.Collect()
	for i, id := range []int{0, 1, 2, 3, xarray.Host} {
		f.inUse[i], f.peak[i] = xarray.Memory(id).InUse, xarray.Memory(id).Peak
	}
	f.heap, f.goroutines = liveBytes(), runtime.NumGoroutine()
	debug.FreeOSMemory()
	var size, pages int64
	if _, err := fmt.Sscan(read(s.T, "/proc/self/statm"), &size, &pages); err != nil {
		s.Fatal(err)
	}
	f.resident = pages * int64(os.Getpagesize())
	runtime.KeepAlive(s.session)
	return f
}

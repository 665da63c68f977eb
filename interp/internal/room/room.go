package room

import (
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/internal/cpu"
)

// largeBytes is where an allocation begins to cost more than measuring the heap does.
const largeBytes = 1 << 20

// leeway is what a run may add to a heap that it finds past the limit.
const leeway = 64 << 20

// Memory is the machine's, in bytes. Tests lower it.
var Memory atomic.Int64

func init() { Memory.Store(cpu.MachineMemory()) }

// For returns an error if the heap has no room for so many more bytes. They are a float so that products cannot overflow.
func For(bytes float64) error {
	if bytes < largeBytes || fits(bytes, limit()) {
		return nil
	}
	return exceeded()
}

// A Gauge follows the heap through one run.
type Gauge struct {
	tolerated float64 // 0 until the first check
}

// Check returns an error if the run has grown the heap past the limit. Earlier values, or arrays, may have left no room at all,
// and a run that takes none must still work: it may be the one that saves them.
func (g *Gauge) Check() error {
	first := g.tolerated == 0
	within := fits(0, max(limit(), g.tolerated))
	switch {
	case first:
		g.tolerated = Heap() + leeway
	case !within:
		return exceeded()
	}
	return nil
}

func fits(bytes, bound float64) bool {
	if bytes+Heap() <= bound {
		return true
	}
	debug.FreeOSMemory() // garbage does not count
	return bytes+Heap() <= bound
}

func exceeded() error {
	return fmt.Errorf("out of memory: Go values may take %s in all; drop some, or look for a loop that grows one without end", bytesize.Format(int64(limit())))
}

// limit leaves a quarter to the system, and to what is allocated while the collector runs.
func limit() float64 { return 0.75 * float64(max(0, Memory.Load()-cpu.Mapped())) }

// Heap returns the bytes that the runtime holds of the system's.
func Heap() float64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

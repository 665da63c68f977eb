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

// Memory is the machine's, in bytes. Tests lower it.
var Memory atomic.Int64

func init() { Memory.Store(cpu.MachineMemory()) }

// For returns an error if the heap has no room for so many more bytes. They are a float so that products cannot overflow.
func For(bytes float64) error {
	if bytes < largeBytes {
		return nil
	}
	return check(bytes)
}

// Check returns an error if the heap has outgrown its room.
func Check() error { return check(0) }

func check(bytes float64) error {
	if bytes+Heap() <= limit() {
		return nil
	}
	debug.FreeOSMemory() // garbage does not count
	if bytes+Heap() <= limit() {
		return nil
	}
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

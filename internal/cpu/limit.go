package cpu

import (
	"runtime"
	"sync/atomic"
)

// keptProcessors is how many of Go's processors do no work of a device.
var keptProcessors atomic.Int32

// UseCores has the devices compute on that many cores. One more goroutine can then run at once, so that
// a rank's messages do not wait for the scheduler to preempt a kernel.
func UseCores(count int) {
	keptProcessors.Store(1)
	runtime.GOMAXPROCS(count + 1)
}

func workers() int { return max(1, runtime.GOMAXPROCS(0)-int(keptProcessors.Load())) }

package cpu

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// linger is how long a core looks for more work before it sleeps. Waking it takes about as long.
const linger = 50 * time.Microsecond

// crew is the tasks of one call of parallel.
type crew struct {
	n           int64
	task        func(i int)
	taken, done atomic.Int64
	unfinished  sync.WaitGroup
	failure     atomic.Pointer[error]
}

// idlers counts the goroutines that linger. Whoever takes one off that count must send it a crew through calls.
var (
	idlers atomic.Int32
	calls  = make(chan *crew, 256)
)

// parallel calls task for each i below n, on all cores, which take them in order. A panic in a task becomes the error.
// It waits for the tasks, and not for a core that wakes too late to get one.
func parallel(n int, task func(i int)) error {
	c := &crew{n: int64(n), task: task}
	c.unfinished.Add(n)
	for range min(n, workers()) - 1 {
		if claimIdler() {
			calls <- c
		} else {
			go c.help()
		}
	}
	c.work()
	spin(func() bool { return c.done.Load() == c.n })
	c.unfinished.Wait()
	if err := c.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (c *crew) work() {
	for i := c.taken.Add(1); i <= c.n; i = c.taken.Add(1) {
		if err := queue.Guard(func() error { c.task(int(i - 1)); return nil }); err != nil {
			c.failure.CompareAndSwap(nil, new(err))
		}
		c.unfinished.Done()
		c.done.Add(1)
	}
}

// help works for a crew, and then for those that soon follow it.
func (c *crew) help() {
	for ; c != nil; c = nextCrew() {
		c.work()
	}
}

func nextCrew() (c *crew) {
	idlers.Add(1)
	spin(func() bool {
		select {
		case c = <-calls:
		default:
		}
		return c != nil
	})
	if c == nil && !claimIdler() { // a call is on its way
		c = <-calls
	}
	return c
}

func claimIdler() bool {
	for n := idlers.Load(); n > 0; n = idlers.Load() {
		if idlers.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

// spin waits a moment at most for something to hold, and lets other goroutines run meanwhile.
func spin(holds func() bool) {
	if holds() {
		return
	}
	for start := time.Now(); !holds() && time.Since(start) < linger; {
		runtime.Gosched()
	}
}

// share returns part i of n things, cut into nearly equal parts.
func share(n, parts, i int) (from, to int) { return n * i / parts, n * (i + 1) / parts }

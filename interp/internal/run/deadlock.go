package run

import (
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

var (
	errDeadlock   = errors.New("fatal error: all goroutines are asleep - deadlock!")                  //nolint:revive,staticcheck // Go's words
	errMainExited = errors.New("fatal error: no goroutines (main called runtime.Goexit) - deadlock!") //nolint:revive,staticcheck // Go's words
)

// watchEvery is how often a script is looked at for a deadlock.
const watchEvery = 50 * time.Millisecond

// A census counts the goroutines of an epoch.
type census struct {
	live    atomic.Int64
	blocked atomic.Int64 // in a wait that only another goroutine can end
	woken   atomic.Int64 // how many such waits have ended
}

func (c *census) block() *census {
	if c != nil {
		c.blocked.Add(1)
	}
	return c
}

func (c *census) unblock() {
	if c != nil {
		c.woken.Add(1)
		c.blocked.Add(-1)
	}
}

// WatchForDeadlock makes runs fail when all their goroutines are blocked for ever, until the
// function that it returns is called.
func (m *Machine) WatchForDeadlock() (end func()) {
	before := m.watching
	m.watching = true
	return func() { m.watching = before }
}

// ExpectWakes says that compiled code, such as a timer, may end waits. No deadlock is certain after that.
func (m *Machine) ExpectWakes() { m.wakes.Store(true) }

// deadlocked is true only if no goroutine of the epoch can ever go on.
func (m *Machine) deadlocked(e *epoch) bool {
	woken, live := e.census.woken.Load(), e.census.live.Load()
	if m.wakes.Load() || e.census.blocked.Load() != live || m.host != nil && m.host.Expecting() {
		return false
	}
	start := time.Now()
	if start.Before(e.nextLook) {
		return false
	}
	// A look stops the world, and for long if a stack is deep: a goroutine that unwinds one must get its turn.
	defer func() { e.nextLook = time.Now().Add(time.Since(start)) }()
	// A goroutine still counts as blocked between being woken and running, which only the runtime knows.
	return allAsleep() && e.census.woken.Load() == woken && e.census.live.Load() == live
}

// allAsleep reports whether no other goroutine is ready to run, and those of the interpreter wait
// for a channel or a lock. One that is in the engine waits for a device at most.
func allAsleep() bool {
	if runtime.NumGoroutine() > maxTraced {
		return false
	}
	traces := make([]byte, 64<<10*min(runtime.NumGoroutine(), 256))
	n := runtime.Stack(traces, true)
	if n == len(traces) {
		return false
	}
	for _, trace := range strings.Split(string(traces[:n]), "\n\n")[1:] {
		_, state, _ := strings.Cut(trace, "[")
		waits := strings.HasPrefix(state, "select") || strings.HasPrefix(state, "sync.") || strings.HasPrefix(state, "chan receive")
		waits = waits && !strings.Contains(trace, "/internal/engine.")
		if strings.HasPrefix(state, "runn") || !waits && strings.Contains(trace, "/interp/internal/run.") {
			return false
		}
	}
	return true
}

// maxTraced is how many goroutines allAsleep will look at, since the world stands still meanwhile.
const maxTraced = 5000

// IsDeadlock reports whether a run has ended since all goroutines were blocked.
func IsDeadlock(err error) bool { return errors.Is(err, errDeadlock) }

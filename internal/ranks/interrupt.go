package ranks

import (
	"errors"
	"time"
)

// ErrInterrupted is the cause of the failures that Interrupt brings about.
var ErrInterrupted = errors.New("interrupted")

// afterInterrupt is how long an interrupted Run waits for its ranks to end.
const afterInterrupt = 20 * time.Millisecond

// interruptible is something that ranks wait in: a world, a clique that is forming, or a wait for other processes.
type interruptible interface {
	interrupt()
	onTheClock() bool
}

// live holds each Run in progress, and each clique in which a call or a Join waits.
var live = map[interruptible]bool{}

// Interrupt fails every Run in progress, and every clique in which a call or a Join is waiting. Their waits end
// at once, and their later calls fail. It does not wait, and has no effect on what begins afterwards.
func Interrupt() {
	mu.Lock()
	defer mu.Unlock()
	for waiting := range live {
		waiting.interrupt()
	}
}

func (w *world[T]) interrupt() {
	if w.doom == nil {
		w.condemn("%v", ErrInterrupted)
		w.doom.cause = ErrInterrupted
	}
	w.fail()
	if !isClosed(w.stopped) {
		close(w.stopped)
	}
}

// outsideWait is a wait for ranks in other processes, which a clock of its own limits.
type outsideWait struct{ err error }

func (w *outsideWait) interrupt() { w.err = ErrInterrupted }

func (*outsideWait) onTheClock() bool { return true }

// Watch lets Interrupt reach a wait for ranks in other processes, until end is called. interruption then gives ErrInterrupted.
func Watch() (interruption func() error, end func()) {
	w := new(outsideWait)
	mu.Lock()
	defer mu.Unlock()
	live[w] = true
	return func() error {
			mu.Lock()
			defer mu.Unlock()
			return w.err
		}, func() {
			mu.Lock()
			defer mu.Unlock()
			delete(live, w)
		}
}

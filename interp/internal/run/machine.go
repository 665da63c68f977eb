package run

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xrepl-go/xrepl/interp/internal/room"
)

// ErrInterrupted is the cause of a stop after which deferred calls still run.
var ErrInterrupted = errors.New("interrupted")

// errGoexit ends a cell whose own goroutine called runtime.Goexit.
var errGoexit = errors.New("runtime.Goexit ended the cell")

// grace is how long a stopped run may take to unwind before it is left behind, busy in compiled code.
const grace = 50 * time.Millisecond

// measureEvery is how often a run's use of memory is looked at.
const measureEvery = 100 * time.Millisecond

// Machine is what the goroutines of one session share.
type Machine struct {
	orphan     func(error)
	epoch      atomic.Pointer[epoch]
	running    atomic.Bool
	threads    sync.Map     // *rtype.Goroutine to *thread
	live       atomic.Int64 // threads, of all epochs
	concurrent atomic.Bool  // whether a second goroutine was ever started
	wakes      atomic.Bool  // see ExpectWakes
	watching   bool         // see WatchForDeadlock
	host       Host

	turn     sync.Mutex // held as a run begins or ends, so that each failure goes either to the run or to orphan
	holding  bool       // see HoldFailures
	held     error
	panicked atomic.Bool // whether a goroutine has; others may then wait for it for ever, so runs are watched for deadlocks
}

// NewMachine returns a machine that passes to orphan the failures of goroutines between runs.
func NewMachine(orphan func(error)) *Machine {
	m := &Machine{orphan: orphan}
	m.epoch.Store(newEpoch())
	return m
}

// Run calls f on a new goroutine, and returns its panic or the cause of the first stop.
func (m *Machine) Run(f func()) error {
	current, err := m.beginRun()
	if err != nil {
		return err
	}
	err = m.await(current, f)
	m.turn.Lock()
	defer m.turn.Unlock()
	m.running.Store(false)
	return cmp.Or(context.Cause(current), err)
}

func (m *Machine) beginRun() (*epoch, error) {
	m.turn.Lock()
	defer m.turn.Unlock()
	held := m.held
	m.held = nil
	m.running.Store(held == nil)
	return m.epoch.Load(), held
}

func (m *Machine) await(current *epoch, f func()) error {
	ended := make(chan error, 1)
	go func(t *thread) {
		err := errGoexit
		defer func() { ended <- err }()
		err = failure(t.run(f))
	}(m.newThread(current))

	measure, gauge := time.Tick(measureEvery), room.Gauge{}
	var watch <-chan time.Time
	if m.watching || m.panicked.Load() {
		watch = time.Tick(watchEvery)
	}
	for {
		select {
		case err := <-ended:
			if current.Err() != nil {
				return context.Cause(current)
			}
			if err != errGoexit || !m.watching { //nolint:errorlint // it is never wrapped
				return err
			}
			return m.outlive(current, watch)
		case <-current.Done():
			return m.unwind(current, ended)
		case <-measure:
			if err := gauge.Check(); err != nil && len(ended) == 0 {
				m.Stop(err)
			}
		case <-watch:
			// f may have ended meanwhile, and left goroutines blocked, as a Go program may.
			if m.deadlocked(current) && current.census.live.Load() > 0 && len(ended) == 0 {
				m.Stop(errDeadlock)
			}
		}
	}
}

// outlive waits for the goroutines of a script whose main one has called runtime.Goexit.
func (m *Machine) outlive(current *epoch, watch <-chan time.Time) error {
	for {
		select {
		case <-current.Done():
			return context.Cause(current)
		case <-watch:
			if m.deadlocked(current) {
				m.Stop(errMainExited)
			}
		}
	}
}

func (m *Machine) unwind(stopped *epoch, ended <-chan error) error {
	select {
	case <-ended: // the cause of the stop is the error
	case <-time.After(grace):
		stopped.abandoned.Store(true)
		m.Stop(context.Cause(stopped)) // for deferred calls that do not end
	}
	return context.Cause(stopped)
}

// Stop ends interpreted code on all goroutines, at its next loop, call or wait.
func (m *Machine) Stop(cause error) {
	ended := m.epoch.Swap(newEpoch())
	ended.cancel(cause)
	ended.stopped.Store(true)
	if m.host != nil {
		m.host.Stopped(cause)
	}
}

// Busy reports whether interpreted code is under way on any goroutine.
func (m *Machine) Busy() bool { return m.live.Load() > 0 }

// Interrupt stops the current run, and reports whether there was one.
func (m *Machine) Interrupt() (stopped bool) {
	if !m.running.Load() { // first without the lock, which orphan may hold for long while it prints
		return false
	}
	m.turn.Lock()
	defer m.turn.Unlock()
	if stopped = m.running.Load(); stopped {
		m.Stop(ErrInterrupted)
	}
	return stopped
}

package run

import (
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
)

// ErrInterrupted is the cause of a stop after which deferred calls still run.
var ErrInterrupted = errors.New("interrupted")

// errGoexit ends a run whose own goroutine called runtime.Goexit.
var errGoexit = errors.New("runtime.Goexit on the main goroutine is not supported; return instead")

// grace is how long a stopped run may take to unwind before it is left behind, blocked in compiled code.
const grace = 50 * time.Millisecond

// Machine is what the goroutines of one session share.
type Machine struct {
	orphan    func(error)
	epoch     atomic.Pointer[epoch]
	running   atomic.Bool
	frames    atomic.Int64 // on all goroutines
	offers    sync.Map     // goroutine number to the *Frame whose panic its next call may recover
	numOffers atomic.Int64
}

// An epoch is the time between two stops. A stop ends all frames that began in it.
type epoch struct {
	stopped atomic.Bool
	done    chan struct{}
	cause   error
}

// stop is the panic that unwinds a stopped frame.
type stop struct{ cause error }

func (s stop) Error() string { return s.cause.Error() }

// NewMachine returns a machine that passes to orphan the failures of goroutines between runs.
func NewMachine(orphan func(error)) *Machine {
	m := &Machine{orphan: orphan}
	m.epoch.Store(&epoch{done: make(chan struct{})})
	return m
}

// Run calls f on a new goroutine, and returns its panic or the cause of the first stop.
func (m *Machine) Run(f func()) error {
	current := m.epoch.Load()
	m.running.Store(true)
	defer m.running.Store(false)
	ended := make(chan error, 1)
	go func() {
		err := errGoexit
		defer func() { ended <- err }()
		err = failure(try(f))
	}()
	select {
	case err := <-ended:
		if !current.stopped.Load() {
			return err
		}
	case <-current.done:
		select {
		case <-ended: //nolint:errcheck // the cause of the stop is the error
		case <-time.After(grace):
			m.Stop(current.cause) // for deferred calls that do not end
		}
	}
	return current.cause
}

// Stop ends interpreted code on all goroutines, at its next loop, call or blocking operation.
func (m *Machine) Stop(cause error) {
	ended := m.epoch.Swap(&epoch{done: make(chan struct{})})
	ended.cause = cause
	ended.stopped.Store(true)
	close(ended.done)
}

// Busy reports whether interpreted code is under way on any goroutine.
func (m *Machine) Busy() bool { return m.frames.Load() > 0 }

// Interrupt stops the current run, if there is one.
func (m *Machine) Interrupt() {
	if m.running.Load() {
		m.Stop(ErrInterrupted)
	}
}

// Abort fails the current run at once, with no deferred calls. It does not return.
func (m *Machine) Abort(cause error) {
	m.fail(cause)
	panic(stop{cause})
}

func (m *Machine) fail(cause error) {
	if m.running.Load() {
		m.Stop(cause)
	} else {
		m.orphan(cause)
	}
}

// Guard calls f, the first function of a goroutine. A panic fails the run and not the process.
func (m *Machine) Guard(f func()) {
	if p, ok := try(f).(*Panic); ok {
		m.fail(p)
	}
}

// Sleep is time.Sleep, but ends at a stop.
func (m *Machine) Sleep(d time.Duration) {
	current := m.epoch.Load()
	select {
	case <-time.After(d):
	case <-current.done:
		panic(stop{current.cause})
	}
}

// Select is reflect.Select, but ends at a stop.
func (f *Frame) Select(cases ...reflect.SelectCase) (chosen int, received reflect.Value, ok bool) {
	stopped := reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(f.epoch.done)}
	if chosen, received, ok = reflect.Select(append(cases, stopped)); chosen == len(cases) {
		panic(stop{f.epoch.cause})
	}
	return chosen, received, ok
}

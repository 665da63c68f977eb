package run

import (
	"errors"
	"go/token"
)

// ErrStopped is the value of the panic that a stop has caused, as Crew.Unwrap gives it.
var ErrStopped = errors.New("stopped")

// A Crew is goroutines that the host runs for interpreted code. They end at the stop that ends the
// goroutine that asked for them, even if they begin after it, and they count in the search for deadlocks.
type Crew struct {
	machine *Machine
	epoch   *epoch
}

// Crew returns a crew for the calling goroutine.
func (m *Machine) Crew() Crew {
	t := m.thread()
	t.heed()
	m.concurrent.Store(true)
	return Crew{m, t.epoch}
}

// Go calls f on a new goroutine.
func (c Crew) Go(f func()) { go c.machine.newThread(c.epoch).guard(f, nil) }

// Adopt calls f as the first function of a goroutine that the host has started. It returns f's panic, or nil.
func (c Crew) Adopt(f func()) (recovered any) { return c.machine.newThread(c.epoch).run(f) }

// Unwrap returns the value of a panic from one of the crew, and its line if it has one.
func (c Crew) Unwrap(recovered any) (value any, at *token.Position) {
	if _, stopped := recovered.(stop); stopped || c.epoch.stopped.Load() {
		return ErrStopped, nil
	}
	if p, ok := recovered.(*Panic); ok {
		return p.Value, p.At
	}
	return recovered, nil
}

// Block calls wait, which only another goroutine can end, or else the host at a stop.
func (m *Machine) Block(wait func()) {
	t := m.thread()
	t.heed()
	defer t.heed() // the stop replaces what the wait has to say of it
	defer t.census.block().unblock()
	wait()
}

// Host is compiled code that starts goroutines for interpreted code, or that it waits in.
type Host interface {
	// Stopped ends the host's waits. Interpreted code has been stopped, and no later run has begun.
	Stopped(cause error)
	// Expecting reports whether a wait in the host is about to end by itself.
	Expecting() bool
}

// Serve tells the machine its host, before the first run.
func (m *Machine) Serve(host Host) { m.host = host }

package run

import (
	"go/token"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
)

// A thread keeps idle frames on shelves, each of which holds those of one function at a time.
const (
	shelves     = 64
	shelfHeight = 256
)

// A thread is what the frames of one goroutine share.
type thread struct {
	machine    *Machine
	goroutine  *rtype.Goroutine
	epoch      *epoch
	census     *census // nil if compiled code started the goroutine
	overflowed bool    // frames then let the panic pass, rather than each catch it
	// offer is the panicking frame that is making a deferred call. The call may go through compiled
	// code, so the frame cannot be passed as an argument.
	offer *Frame
	// idle holds frames for reuse. A sync.Pool would keep a cell's arrays alive for two more collections.
	idle [shelves]*Frame
}

// thread returns that of the calling goroutine.
func (m *Machine) thread() *thread {
	g := rtype.Current()
	if known, ok := m.threads.Load(g); ok {
		return known.(*thread)
	}
	return &thread{machine: m, goroutine: g, epoch: m.epoch.Load()}
}

// newThread counts a goroutine that is about to start.
func (m *Machine) newThread(e *epoch) *thread {
	m.live.Add(1)
	e.census.live.Add(1)
	return &thread{machine: m, epoch: e, census: &e.census}
}

// run calls f as the thread's first function, and returns what try does.
func (t *thread) run(f func()) any {
	t.goroutine = rtype.Current()
	t.machine.threads.Store(t.goroutine, t)
	defer t.machine.threads.Delete(t.goroutine)
	defer t.machine.live.Add(-1)
	defer t.census.live.Add(-1)
	return try(f)
}

// heed panics with a stop if the thread's epoch has ended.
func (t *thread) heed() {
	if t.epoch.stopped.Load() {
		panic(t.epoch.stop())
	}
}

// guard is run, but a panic fails the machine's run. It belongs to the given line if it has none.
func (t *thread) guard(f func(), at *token.Position) {
	if p, ok := locate(t.run(f), at).(*Panic); ok && !t.epoch.stopped.Load() { // a stop may have caused it
		p.escaped = true
		t.machine.panicked.Store(true)
		t.machine.fail(p)
	}
}

// Go is the go statement.
func (f *Frame) Go(call func()) {
	m := f.thread.machine
	m.concurrent.Store(true)
	go m.newThread(f.thread.epoch).guard(call, f.Line())
}

// Go calls f on a new goroutine, and then done, however f has ended.
func (m *Machine) Go(f, done func()) {
	m.concurrent.Store(true)
	t := m.newThread(m.thread().epoch)
	go func() {
		defer done()
		t.guard(f, nil)
	}()
}

// Guarded returns f for compiled code to call as the first function of a goroutine. A panic then
// fails the run and not the process.
func (m *Machine) Guarded(f func()) func() {
	m.concurrent.Store(true)
	return func() { m.newThread(m.epoch.Load()).guard(f, nil) }
}

// Goroutines is runtime.NumGoroutine, without those of the host.
func (m *Machine) Goroutines() int { return int(m.epoch.Load().census.live.Load()) }

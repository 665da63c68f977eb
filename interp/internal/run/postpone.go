package run

import (
	"go/token"
	"sync"
)

// Postponed is the deferred calls of a script's cells, which wait for its end.
type Postponed struct {
	mu    sync.Mutex // a cell that was left behind may still add one
	calls []deferred
}

// Defer adds a call.
func (p *Postponed) Defer(call func(), mayRecover bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = append(p.calls, deferred{call, mayRecover})
}

func (p *Postponed) take() []deferred {
	p.mu.Lock()
	defer p.mu.Unlock()
	calls := p.calls
	p.calls = nil
	return calls
}

// RunPostponed makes the calls, the last first, as a function would that ends with the given panic
// or, if that is nil, returns. Its error is the panic that is left, or the cause of a stop.
func (m *Machine) RunPostponed(p *Postponed, unwinding *Panic) error {
	f := &Frame{code: &Code{lines: make([]*token.Position, 1)}, defers: p.take()}
	if unwinding != nil {
		f.unwinding = unwinding
	}
	if f.defers == nil {
		return failure(f.unwinding)
	}
	return m.Run(func() {
		f.thread = m.thread()
		f.RunDefers()
	})
}

package run

import "cmp"

// Abort fails the current run at once, with no deferred calls. It does not return.
func (m *Machine) Abort(cause error) {
	m.fail(cause)
	panic(stop{cause})
}

// fail stops the current run with a cause. Between runs it holds the cause for the next, or passes it to orphan.
func (m *Machine) fail(cause error) {
	m.turn.Lock()
	defer m.turn.Unlock()
	switch {
	case m.running.Load():
		m.Stop(cause)
	case m.holding:
		m.held = cmp.Or(m.held, cause)
		m.Stop(cause)
	default:
		m.orphan(cause)
	}
}

// HoldFailures makes a failure between two runs end all goroutines and wait for the next Run or
// Failure, until the function that it returns is called. That returns the failure that is left.
func (m *Machine) HoldFailures() (end func() error) {
	m.turn.Lock()
	defer m.turn.Unlock()
	before := m.holding
	m.holding = true
	return func() error {
		m.turn.Lock()
		m.holding = before
		m.turn.Unlock()
		return m.Failure()
	}
}

// Failure takes the failure that is being held, if any.
func (m *Machine) Failure() error {
	m.turn.Lock()
	defer m.turn.Unlock()
	held := m.held
	m.held = nil
	return held
}

package ranks

import "slices"

// Expecting reports whether a clock is about to end a wait: that of a doomed world, or of a clique that has refused a Join or a call.
func Expecting() bool {
	mu.Lock()
	defer mu.Unlock()
	for waiting := range live {
		if waiting.onTheClock() {
			return true
		}
	}
	return false
}

func (w *world[T]) onTheClock() bool {
	return w.doom != nil || slices.ContainsFunc(w.members, func(m *member[T]) bool { return m.refusal != nil })
}

func (c *clique[T]) onTheClock() bool { return c.timer != nil }

package engine

import "github.com/xrepl-go/xrepl/internal/plan"

// Overwrite is Modify for a write that sets every element of a, and so fetches and keeps none of the old ones.
// The caller has asked Writable, and SettleTarget. Places that Locate gave before still hold the old elements, until they are written.
func (s *Step) Overwrite(a *Array) []Place {
	if a.Size() == 0 {
		return nil
	}
	w := s.writer(a, []plan.Region{plan.Whole(a.Shape())})
	w.replace = true
	return w.open()
}

// CanRead reports whether a kernel on one device can load from the buffers of another.
func (op *Op) CanRead(on, from int) bool { return op.fabric.CanRead(on, from) }

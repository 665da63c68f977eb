package engine

import (
	"weak"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// Trace is a way back to a computed array that does not keep it alive. It outlasts the array for as long
// as a Pending expression reads its elements.
type Trace struct {
	storage weak.Pointer[storage]
	view    plan.View
	scope   scope
}

// Trace returns a's trace. That of an array which is not computed leads nowhere: once it has no
// name, writes to its operands no longer spare it.
func (a *Array) Trace() Trace {
	lock()
	defer process.Unlock()
	if a.base.dir == nil {
		return Trace{}
	}
	a.base.follow()
	return Trace{a.base.weak(), a.view, a.scope}
}

// Follow returns the array again, or nil if its elements have been freed.
func (t Trace) Follow() *Array { return t.follow(t.storage.Value()) }

func (t Trace) follow(st *storage) *Array {
	if st == nil {
		return nil
	}
	lock()
	defer process.Unlock()
	h := st.handle.Value()
	if h == nil {
		h = &handle{st}
		st.handle = weak.Make(h)
	}
	return &Array{h, t.view, t.scope}
}

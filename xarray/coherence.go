package xarray

import (
	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/tasks"
)

// StateOn is Invalid unless the device holds a valid copy of every element of a. It computes nothing:
// a Pending or Partial array is so on a device whose blocks cover it.
func (a *Array) StateOn(device int) State {
	inner := a.inner("StateOn")
	return State(must("StateOn", func(op *engine.Op) (coherence.State, error) { return tasks.StateOn(op, inner, device) }))
}

// Fetch gives the device a Shared copy of what it lacks of a, and returns a.
func (a *Array) Fetch(device int) *Array { return a.byHand("Fetch", (*engine.Op).Fetch, device) }

// Acquire makes the device's copy the Modified one; all others turn Invalid. The blocks keep their
// homes, and results still lie there. It returns a.
func (a *Array) Acquire(device int) *Array { return a.byHand("Acquire", (*engine.Op).Acquire, device) }

// Evict frees the device's copy of a, and returns a. A last valid copy goes to Host first, or from Host
// to its home. Evicting a slice makes it Invalid there; a buffer is freed once nothing in it is valid.
func (a *Array) Evict(device int) *Array { return a.byHand("Evict", (*engine.Op).Evict, device) }

// byHand runs Fetch, Acquire or Evict, and tells the calling task that a has moved.
func (a *Array) byHand(name string, act func(*engine.Op, *engine.Array, int) error, device int) *Array {
	inner := a.inner(name)
	check(name, engine.Do(name, func(op *engine.Op) error { return act(op, inner, device) }))
	tasks.MoveByHand(inner)
	return a
}

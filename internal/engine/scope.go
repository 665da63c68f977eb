package engine

import "github.com/xrepl-go/xrepl/internal/plan"

// scope is what a view fixes beside its indices. Views of it inherit that.
type scope struct {
	only    int  // of a view from Block: one more than the number of the base's block; else zero
	local   bool // it lies on device alone, and is written there
	device  int
	refusal error // why it may not be written
}

// On returns a view of a that lies on one device, which must exist. Operations on it run there, and a
// write makes that device's copy the only valid one.
func (a *Array) On(device int) *Array {
	return &Array{a.base, a.view, scope{local: true, device: device, refusal: a.refusal}}
}

// ReadOnly returns a view of a whose writes fail with why.
func (a *Array) ReadOnly(why error) *Array {
	view := *a
	view.refusal = why
	return &view
}

// Aspect is all that tells an array from the other views of its storage.
type Aspect struct {
	View    plan.View
	Block   int  // one more than the base's block that it was taken from, or zero
	Local   bool // whether it lies on Device alone
	Device  int
	Refusal error // why it may not be written
}

// Aspect returns how a shows its storage.
func (a *Array) Aspect() Aspect { return Aspect{a.view, a.only, a.local, a.device, a.refusal} }

// WithAspect returns the view of a's storage that has an aspect, which must fit that storage.
func (a *Array) WithAspect(s Aspect) *Array {
	return &Array{a.base, s.View, scope{only: s.Block, local: s.Local, device: s.Device, refusal: s.Refusal}}
}

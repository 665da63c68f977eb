package engine

import "github.com/xrepl-go/xrepl/internal/plan"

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

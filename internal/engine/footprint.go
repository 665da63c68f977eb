package engine

import (
	"cmp"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// Footprint names the elements that an array shows, without keeping them alive.
type Footprint struct {
	Base   int // the same for all views of an array, and for its contributions
	Part   int // one more than the block whose contribution it is, or zero
	Region plan.Region
}

// Footprint returns a's footprint. It needs no lock.
func (a *Array) Footprint() Footprint {
	if a.base.part != 0 {
		return Footprint{a.base.whole, a.base.part, a.view.Shown()}
	}
	return Footprint{Base: a.base.serial, Region: a.view.Shown()}
}

// Overlaps reports whether a write to one can change the other.
func (f Footprint) Overlaps(g Footprint) bool {
	return f.Base == g.Base && (f.Part == 0 || g.Part == 0 || f.Part == g.Part) && f.Region.Overlaps(g.Region)
}

var guard atomic.Pointer[func(Footprint) error]

// GuardWrites has check asked before each write, on the goroutine that writes. It runs with the engine's
// lock held, and so must call nothing of the engine.
func GuardWrites(check func(Footprint) error) { guard.Store(&check) }

// Writable returns why a may not be written, if there is a reason.
func (a *Array) Writable() error {
	if check := guard.Load(); check != nil {
		return cmp.Or((*check)(a.Footprint()), a.refusal)
	}
	return a.refusal
}

package tasks

import (
	"math"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A use is elements that a task has declared. It does not keep their array alive.
type use struct {
	base   int
	region plan.Region // with one more axis at the end, for the contributions to a partial array
	access Access
}

func useOf(f engine.Footprint, access Access) use {
	parts := plan.Span(0, math.MaxInt32)
	if f.Part != 0 {
		parts = plan.Span(f.Part, f.Part+1)
	}
	return use{f.Base, append(slices.Clip(f.Region), parts), access}
}

func (u use) writes() bool { return u.access != In }

func (u use) overlaps(v use) bool { return u.base == v.base && u.region.Overlaps(v.region) }

// beyond returns the elements of u that none of the uses has, or none of those that write.
func (u use) beyond(uses []use, writersOnly bool) plan.Set {
	rest := plan.SetOf(u.region)
	for _, v := range uses {
		if v.base == u.base && (v.writes() || !writersOnly) {
			rest = rest.Without(v.region)
		}
	}
	return rest
}

package shape

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// run is neighbouring indices of a result's axis that show neighbouring indices of the operand's.
// It appears times times, period apart, and may reach beyond the ends of the axis.
type run struct {
	at, length    int // in the result
	first, step   int // in the operand; step is 1 or -1
	period, times int
}

// pattern says which of the operand's indices each index of a result's axis shows. Its runs are disjoint.
type pattern []run

// once returns the run that shows a whole axis from at on.
func once(at, length int) run {
	return run{at: at, length: length, step: 1, period: max(length, 1), times: 1}
}

// forever returns r repeated in both directions.
func (r run) forever(period int) run {
	r.at, r.period, r.times = r.at%period-period, period, 2*plan.MaxElements
	return r
}

// leg is indices of the operand's axis, and where they belong among the indices of a block.
type leg struct {
	source       plan.Range
	first, step  int
	times, pitch int // how often they appear, and how far apart
}

// legs returns what a block's range, which is not empty, shows.
func (p pattern) legs(block plan.Range) (legs []leg) {
	for _, r := range p {
		if r.length == 0 || r.times == 0 || block.Last() < r.at {
			continue
		}
		low, high := max(block.Start-r.at, 0)/r.period, min((block.Last()-r.at)/r.period, r.times-1)
		add := func(turn, times, pitch int) {
			if l, ok := r.leg(turn, block); ok {
				l.times, l.pitch = times, pitch
				legs = append(legs, l)
			}
		}
		if low <= high {
			add(low, 1, 0)
		}
		// The turns in between lie within the block's bounds, and meet its indices in the same way every cycle turns.
		common := intmath.GCD(block.Step, r.period)
		cycle := block.Step / common
		for turn := low + 1; turn < min(high, low+1+cycle); turn++ {
			add(turn, (high-1-turn)/cycle+1, r.period/common)
		}
		if low < high {
			add(high, 1, 0)
		}
	}
	return legs
}

// leg returns what one appearance of the run has in common with a block's range.
func (r run) leg(turn int, block plan.Range) (leg, bool) {
	at := r.at + turn*r.period
	common := block.Intersect(plan.Span(at, at+r.length))
	l := leg{
		source: plan.Strided(r.first+r.step*(common.Start-at), r.step*common.Step, common.Count),
		first:  (common.Start - block.Start) / block.Step, step: r.step,
	}
	if r.step < 0 {
		l.first += common.Count - 1
	}
	return l, common.Count > 0
}

// unchanged returns the patterns of a plain copy.
func unchanged(shape []int) []pattern {
	patterns := make([]pattern, len(shape))
	for axis, length := range shape {
		patterns[axis] = pattern{once(0, length)}
	}
	return patterns
}

// portions returns what a home shows of a: one portion for each choice of a leg on every axis.
func portions(a *engine.Array, home engine.Place, patterns []pattern) []engine.Portion {
	all := []engine.Portion{{Source: a, Place: home}}
	for axis, p := range patterns {
		legs, stride := p.legs(home.Extent[axis]), home.Access.Strides[axis]
		finer := make([]engine.Portion, 0, len(all)*len(legs))
		for _, coarse := range all {
			for _, l := range legs {
				part := coarse
				part.Extent, part.Access.Strides = part.Extent.With(axis, l.source), slices.Clone(part.Access.Strides)
				part.Access.Offset, part.Access.Strides[axis] = part.Access.Offset+l.first*stride, l.step*stride
				if l.times > 1 {
					part.Repeats = append(slices.Clip(part.Repeats), engine.Repeat{Times: l.times, Pitch: l.pitch * stride})
				}
				finer = append(finer, part)
			}
		}
		all = finer
	}
	return all
}

// weave returns a new array that shows a as the patterns say within a region, and is zero outside it.
func weave(op *engine.Op, a *engine.Array, f engine.Form, patterns []pattern, within plan.Region) (result *engine.Array, err error) {
	if err := op.Settle(a); err != nil {
		return nil, err
	}
	err = op.Step(func(s *engine.Step) error {
		var homes, border []engine.Place
		var shown []engine.Portion
		result, homes = s.NewArray(f)
		for _, home := range homes {
			if home.Extent.Empty() {
				continue
			}
			shown = append(shown, portions(a, home, patterns)...)
			for _, region := range home.Extent.Without(within) {
				border = append(border, home.Part(region))
			}
		}
		s.Deliver(shown)
		s.Clear(border, f.DType)
		return nil
	})
	return result, err
}

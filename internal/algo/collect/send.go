package collect

import (
	"iter"
	"slices"

	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// hops yields the way to the rank at some distance: each step in which a parcel moves, and how far it has then come.
// Two ways that meet have been the same until there, so the ways from one rank form a tree.
func (a Algorithm) hops(distance int) iter.Seq2[int, int] {
	return func(yield func(step, reached int) bool) {
		for step, reached := 0, 0; reached < distance; step++ {
			switch {
			case a == Ring:
				reached++
			case a == Direct:
				reached = distance
			case distance>>step&1 == 1:
				reached += 1 << step
			default:
				continue
			}
			if !yield(step, reached) {
				return
			}
		}
	}
}

// send adds the moves of one parcel to slots on distinct ranks, from a step on. A rank that wants the parcel
// passes it on from its own slot, and any other from scratch.
func (b *builder) send(first int, from Slot, to ...Slot) {
	if b.idle(from.Region) {
		return
	}
	origin := b.rankOf(from)
	wanted, has := map[int]Slot{}, map[int]Slot{0: from} // by distance
	for _, slot := range to {
		wanted[b.after(b.rankOf(slot), -origin)] = slot
	}
	if own, ok := wanted[0]; ok {
		b.add(first, own, from)
	}
	for _, slot := range to {
		last := from
		for step, reached := range b.Algorithm.hops(b.after(b.rankOf(slot), -origin)) {
			next, ok := has[reached]
			if !ok {
				if next, ok = wanted[reached]; !ok {
					next = b.scratch(b.after(origin, reached), from.Region)
				}
				has[reached] = next
				b.add(first+step, next, last)
			}
			last = next
		}
	}
}

// redistribute gives each output the elements that have its indices. Where inputs overlap, it takes the nearest.
func (b *builder) redistribute() {
	var inputs plan.Finder
	for _, in := range b.Inputs {
		inputs.Add(in.Region)
	}
	for outputs := range b.alikeOutputs() {
		for _, overlap := range inputs.Overlaps(b.Outputs[outputs[0]].Region) {
			takers := map[int][]Slot{}
			for _, out := range outputs {
				in := b.nearest(overlap.Blocks, b.Outputs[out].Rank)
				takers[in] = append(takers[in], b.output(out, overlap.Region))
			}
			for _, in := range overlap.Blocks {
				b.send(0, b.input(in, overlap.Region), takers[in]...)
			}
		}
	}
}

// alikeOutputs yields the runs of outputs that have one region, and so can share parcels.
func (b *builder) alikeOutputs() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for rest := intmath.Counting(len(b.Outputs)); len(rest) > 0; {
			run := 1
			for run < len(rest) && slices.Equal(b.Outputs[rest[run]].Region, b.Outputs[rest[0]].Region) {
				run++
			}
			if !yield(rest[:run]) {
				return
			}
			rest = rest[run:]
		}
	}
}

// nearest returns the one of some inputs from which the way to a rank is shortest.
func (b *builder) nearest(inputs []int, to int) int {
	cost := func(in int) int {
		from := b.Inputs[in].Rank
		if b.Algorithm == Direct && b.Devices[from] != b.Devices[to] {
			return b.n + b.after(to, -from)
		}
		return b.after(to, -from)
	}
	return slices.MinFunc(inputs, func(i, j int) int { return cost(i) - cost(j) })
}

func (b *builder) allToAll() {
	arrived := make([]int, b.n)
	for from, counts := range b.counts(b.Group) {
		sent := 0
		for to, rows := range counts {
			part := func(at int) plan.Region { return b.Inputs[from].Region.With(b.axis, plan.Span(at, at+rows)) }
			b.send(0, b.input(from, part(sent)), b.output(to, part(arrived[to])))
			sent, arrived[to] = sent+rows, arrived[to]+rows
		}
	}
}

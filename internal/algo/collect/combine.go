package collect

import (
	"math/bits"
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// depth returns the steps in which the algorithm brings something from every one of n ranks to one.
func (a Algorithm) depth(n int) int {
	switch a {
	case Ring:
		return n - 1
	case Tree:
		return bits.Len(uint(n - 1))
	}
	return 1
}

// combine reduces a region of all inputs into a slot. room gives another rank a place for what it has combined so far.
func (b *builder) combine(region plan.Region, into Slot, room func(rank int, region plan.Region) Slot) {
	if b.idle(region) {
		return
	}
	root, sofar := b.rankOf(into), make([]Slot, b.n)
	for rank := range sofar {
		sofar[rank] = b.input(rank, region)
	}
	merge := func(step, from, to int) {
		total := sofar[to]
		if to == root {
			total = into
		} else if total.Buffer < b.schedule.Inputs {
			total = room(to, region)
		}
		b.add(step, total, sofar[from], sofar[to])
		sofar[to] = total
	}
	switch {
	case b.Algorithm == Direct || b.n == 1:
		b.add(0, into, sofar...)
	case b.Algorithm == Ring:
		for step := range b.n - 1 {
			merge(step, b.after(root, step+1), b.after(root, step+2))
		}
	default:
		for step := range Tree.depth(b.n) {
			for at := 0; at+1<<step < b.n; at += 2 << step {
				merge(step, b.after(root, at+1<<step), b.after(root, at))
			}
		}
	}
}

// allReduce has each rank combine one part, which it then sends to the others. A tree has one part, rank 0's.
// Parts are runs of elements, so they are even whatever the shape.
func (b *builder) allReduce() {
	all, parts := b.Inputs[0].Region, b.n
	if b.Algorithm == Tree {
		parts = 1
	}
	for owner := range parts {
		run := plan.EvenPart(all.Size(), parts, owner)
		for _, slab := range all.Slabs(run.Start, run.Stop(), run.Count) {
			b.combine(slab, b.output(owner, slab), b.output)
			others := make([]Slot, b.n-1)
			for i := range others {
				others[i] = b.output(b.after(owner, i+1), slab)
			}
			b.send(b.Algorithm.depth(b.n), b.output(owner, slab), others...)
		}
	}
}

// scan gives each rank the combination of the inputs up to its own.
func (b *builder) scan() {
	all, sofar := b.Inputs[0].Region, make([]Slot, b.n)
	if b.idle(all) {
		return
	}
	for rank := range sofar {
		sofar[rank] = b.input(rank, all)
	}
	extend := func(step, from, to int) {
		b.add(step, b.output(to, all), sofar[from], sofar[to])
		sofar[to] = b.output(to, all)
	}
	b.add(0, b.output(0, all), sofar[0])
	for step := range b.Algorithm.depth(b.n) {
		for rank := 1; rank < b.n; rank++ {
			switch {
			case b.Algorithm == Direct:
				b.add(step, b.output(rank, all), slices.Clip(sofar[:rank+1])...)
			case b.Algorithm == Ring && rank == step+1:
				extend(step, rank-1, rank)
			case b.Algorithm == Tree && rank>>step&1 == 1: // Sklansky's: the upper half of a run takes the total of the lower
				extend(step, rank>>step<<step-1, rank)
			}
		}
	}
}

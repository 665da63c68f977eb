package collective

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// AllReduce returns op over the sources of all ranks. Every rank gets the same bits.
func (c *Comm) AllReduce(src *xp.Array, op string, options ...Option) *xp.Array {
	r := c.request(collect.AllReduce, options).source(src).op(op).alike()
	return r.gives(r.Source.Shape()).meet()
}

// Reduce returns op over the sources of all ranks on root, and nil elsewhere.
func (c *Comm) Reduce(src *xp.Array, op string, root int, options ...Option) *xp.Array {
	r := c.request(collect.Reduce, options).source(src).op(op).root(root).alike()
	if r.isRoot() {
		r.gives(r.Source.Shape())
	}
	return r.meet()
}

// Broadcast writes root's a to the a of every other rank, and returns a. With Into, it writes that instead.
func (c *Comm) Broadcast(a *xp.Array, root int, options ...Option) *xp.Array {
	r := c.request(collect.Broadcast, options).source(a).root(root).alike()
	r.Into = cmp.Or(r.Into, r.Source)
	return r.gives(r.Source.Shape()).meet()
}

// ReduceScatter returns this rank's part of op over all sources. It divides axis 0 by Size, which must come out
// whole, and drops the axis if that leaves 1.
func (c *Comm) ReduceScatter(src *xp.Array, op string, options ...Option) *xp.Array {
	r := c.request(collect.ReduceScatter, options).source(src).op(op).alike()
	shape := r.Source.Shape()
	if r.rows()%c.Size() != 0 {
		r.refuse(fmt.Errorf("axis 0 of shape %v does not divide by the %d ranks", shape, c.Size()))
	}
	if shape[0] /= c.Size(); shape[0] != 1 {
		return r.gives(shape).meet()
	}
	dest := r.gives(shape[1:]).Into
	if dest == nil {
		return r.meet().Slice(0)
	}
	r.Into = lifted(dest, 1)
	r.meet()
	return (*xp.Array)(dest)
}

// AllGather returns the sources of all ranks, in rank order, with ndUp axes added in front. Four ranks of
// shape [2 5] give [8 5] for 0, [4 2 5] for 1, and [4 1 1 2 5] for 3. Sources without an axis give [4] for 0 too.
func (c *Comm) AllGather(src *xp.Array, ndUp int, options ...Option) *xp.Array {
	r := c.request(collect.AllGather, options).source(src).alike()
	if room := kernel.MaxAxes - r.Source.NDim(); ndUp < 0 || ndUp > room {
		r.refuse(fmt.Errorf("ndUp is %d, but must be from 0 to %d: an array has %d axes at most", ndUp, room, kernel.MaxAxes))
	}
	r.show("ndUp %d", ndUp)
	r.agree("ndUp", fmt.Sprint(ndUp))
	r.Source = lifted(r.Source, max(ndUp, 1-r.Source.NDim()))
	shape := r.Source.Shape()
	shape[0] *= c.Size()
	return r.gives(shape).meet()
}

// AllToAll cuts each source along axis 0 into Size parts, the longer ones first. Part j of rank i becomes part i of rank j.
func (c *Comm) AllToAll(src *xp.Array, options ...Option) *xp.Array {
	r := c.request(collect.AllToAll, options).source(src).alike()
	rows, shape := r.rows(), r.Source.Shape()
	shape[0] = plan.EvenPart(rows, c.Size(), c.Rank()).Count * c.Size()
	return r.gives(shape).meet()
}

// Gather returns the sources of all ranks joined along axis 0 on root, and nil elsewhere. Their lengths may
// differ. A source without an axis counts as one element.
func (c *Comm) Gather(src *xp.Array, root int, options ...Option) *xp.Array {
	r := c.request(collect.Gather, options).source(src).root(root)
	r.Source = lifted(r.Source, max(0, 1-r.Source.NDim()))
	return r.alikeRows().meet()
}

// Scatter returns this rank's part of root's src, cut along axis 0 as xp.Split cuts it: 10 rows over 3 ranks
// are 4, 3 and 3. src matters only on root.
func (c *Comm) Scatter(src *xp.Array, root int, options ...Option) *xp.Array {
	r := c.request(collect.Scatter, options).root(root)
	if r.isRoot() {
		r.source(src).rows()
	}
	return r.meet()
}

// AllToAllV sends the next counts[r] rows of src to rank r. It returns what arrived, in rank order,
// and how many rows came from each rank. The counts must add up to the rows of src.
func (c *Comm) AllToAllV(src *xp.Array, counts []int, options ...Option) (*xp.Array, []int) {
	r := c.request(collect.AllToAllV, options).source(src)
	r.refuse(checkCounts(counts, c.Size(), r.rows()))
	r.counts = slices.Clone(counts)
	r.show("counts %v", counts)
	result := r.alikeRows().meet()
	return result, r.arrived
}

func checkCounts(counts []int, size, rows int) error {
	if len(counts) != size {
		return fmt.Errorf("there are %d counts for %d ranks", len(counts), size)
	}
	total := 0
	for rank, count := range counts {
		if count < 0 || count > rows {
			return fmt.Errorf("the counts %v send %d rows to rank %d, but src has %d", counts, count, rank, rows)
		}
		total += count
	}
	if total != rows {
		return fmt.Errorf("the counts %v add up to %d, but src has %d rows", counts, total, rows)
	}
	return nil
}

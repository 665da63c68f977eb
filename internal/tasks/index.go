package tasks

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// An index finds the claims that overlap a region, in whatever order they came and went. It is a treap
// sorted by region, in which each claim bounds those under it.
type index struct{ root *claim }

// A claim is the reads of one region that have not ended, or its latest write.
type claim struct {
	use
	serial int   // of the latest task that made it
	end    *node // ends when all its tasks have; nil once it has left the index
	gate   *node // of reads: ends when the writes before them have

	left, right *claim
	priority    uint32
	bounds      []bound // of this claim and those under it
	latest      int     // their highest serial
}

// A bound holds some ranges of one axis. Where all have one step, it also bounds their remainders by
// it, which tells interleaved slices apart.
type bound struct {
	low, high           int
	step                int // zero if they differ
	firstLane, lastLane int
}

func boundOf(r plan.Range) bound {
	return bound{r.Start, r.Last(), r.Step, r.Start % r.Step, r.Start % r.Step}
}

func (b bound) join(c bound) bound {
	if b.step != c.step {
		b.step = 0
	}
	return bound{min(b.low, c.low), max(b.high, c.high), b.step, min(b.firstLane, c.firstLane), max(b.lastLane, c.lastLane)}
}

func (b bound) mayOverlap(r plan.Range) bool {
	if r.Start > b.high || r.Last() < b.low {
		return false
	}
	if b.step == 0 || r.Count > 1 && r.Step%b.step != 0 {
		return true
	}
	lane := r.Start % b.step
	return b.firstLane <= lane && lane <= b.lastLane
}

func compareRegions(r, s plan.Region) int {
	return slices.CompareFunc(r, s, func(a, b plan.Range) int {
		return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Start, b.Start), cmp.Compare(a.Count, b.Count))
	})
}

// find returns the claim of exactly that region, or nil.
func (x *index) find(r plan.Region) *claim {
	for c := x.root; c != nil; {
		switch order := compareRegions(r, c.region); {
		case order < 0:
			c = c.left
		case order > 0:
			c = c.right
		default:
			return c
		}
	}
	return nil
}

// add takes a claim whose region no other has.
func (x *index) add(c *claim) {
	c.priority, c.bounds = rand.Uint32(), make([]bound, len(c.region))
	x.root = x.root.with(c)
}

func (x *index) remove(c *claim) {
	x.root = x.root.without(c)
	*c = claim{}
}

// search calls found with each claim that overlaps r and has a serial of since or more.
func (c *claim) search(r plan.Region, since int, found func(*claim)) {
	if c == nil || c.latest < since {
		return
	}
	for axis, b := range c.bounds {
		if !b.mayOverlap(r[axis]) {
			return
		}
	}
	c.left.search(r, since, found)
	if c.serial >= since && c.region.Overlaps(r) {
		found(c)
	}
	c.right.search(r, since, found)
}

func (c *claim) with(added *claim) *claim {
	switch {
	case c == nil || added.priority > c.priority:
		added.left, added.right = c.split(added.region)
		return added.rebound()
	case compareRegions(added.region, c.region) < 0:
		c.left = c.left.with(added)
	default:
		c.right = c.right.with(added)
	}
	return c.rebound()
}

func (c *claim) without(gone *claim) *claim {
	switch {
	case c == gone:
		return merge(c.left, c.right)
	case compareRegions(gone.region, c.region) < 0:
		c.left = c.left.without(gone)
	default:
		c.right = c.right.without(gone)
	}
	return c.rebound()
}

func (c *claim) split(at plan.Region) (below, above *claim) {
	switch {
	case c == nil:
		return nil, nil
	case compareRegions(c.region, at) < 0:
		c.right, above = c.right.split(at)
		return c.rebound(), above
	}
	below, c.left = c.left.split(at)
	return below, c.rebound()
}

func merge(below, above *claim) *claim {
	switch {
	case below == nil || above == nil:
		return cmp.Or(below, above)
	case below.priority > above.priority:
		below.right = merge(below.right, above)
		return below.rebound()
	}
	above.left = merge(below, above.left)
	return above.rebound()
}

// rebound works a claim's bounds out afresh from its children's, and returns it.
func (c *claim) rebound() *claim {
	c.latest = c.serial
	for axis, along := range c.region {
		c.bounds[axis] = boundOf(along)
	}
	for _, child := range [...]*claim{c.left, c.right} {
		if child == nil {
			continue
		}
		c.latest = max(c.latest, child.latest)
		for axis := range c.bounds {
			c.bounds[axis] = c.bounds[axis].join(child.bounds[axis])
		}
	}
	return c
}

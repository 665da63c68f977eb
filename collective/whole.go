package collective

import (
	"cmp"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/tasks"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// AllReduce combines a's blocks, which must have one shape. The result has that shape, and every rank has all of it,
// with the same bits. An op is "+", "sum" or "add"; "*", "prod", "product" or "mul"; "max" or "maximum";
// "min" or "minimum", in any letter case.
func AllReduce(a *xp.Array, op string, options ...Option) *xp.Array {
	return combineBlocks(collect.Call{Kind: collect.AllReduce}, a, op, options)
}

// Reduce is [AllReduce] with the result on root alone.
func Reduce(a *xp.Array, op string, root int, options ...Option) *xp.Array {
	return combineBlocks(collect.Call{Kind: collect.Reduce, Root: root}, a, op, options)
}

// ReduceScatter is [AllReduce] with the result split along axis 0 over the ranks, the longer parts first.
func ReduceScatter(a *xp.Array, op string, options ...Option) *xp.Array {
	return combineBlocks(collect.Call{Kind: collect.ReduceScatter}, a, op, options)
}

// Scan returns the array whose block r is op over a's blocks 0 to r, which must have one shape.
// It lies as a does. If a's blocks overlap, its own are joined along axis 0 instead.
func Scan(a *xp.Array, op string, options ...Option) *xp.Array {
	return combineBlocks(collect.Call{Kind: collect.Scan}, a, op, options)
}

// Broadcast returns root's block, on every rank.
func Broadcast(a *xp.Array, root int, options ...Option) *xp.Array {
	return onBlocks(collect.Call{Kind: collect.Broadcast, Root: root}, a, options)
}

// AllGather returns all of a, on every rank.
func AllGather(a *xp.Array, options ...Option) *xp.Array {
	return onBlocks(collect.Call{Kind: collect.AllGather}, a, options)
}

// Gather returns all of a, on root.
func Gather(a *xp.Array, root int, options ...Option) *xp.Array {
	return onBlocks(collect.Call{Kind: collect.Gather, Root: root}, a, options)
}

// Scatter returns all of a, split along axis 0 over all devices.
func Scatter(a *xp.Array, options ...Option) *xp.Array {
	return onBlocks(collect.Call{Kind: collect.Scatter}, a, options)
}

// AllToAll cuts each of a's blocks, which must have one shape, along axis 0 into a part for each rank. Part j of
// block i becomes part i of the result's block j. The result lies as a does. If a's blocks overlap, or their length
// does not divide, which makes the first parts longer, its blocks are joined along axis 0 instead.
func AllToAll(a *xp.Array, options ...Option) *xp.Array {
	return onBlocks(collect.Call{Kind: collect.AllToAll}, a, options)
}

// Shift sends block r to rank (r+by) mod n. The blocks must have one shape. The result lies as a does.
// If a's blocks overlap and are not all replicas, its own are joined along axis 0 instead.
func Shift(a *xp.Array, by int, options ...Option) *xp.Array {
	return onBlocks(collect.Call{Kind: collect.Shift, By: by}, a, options)
}

// combineBlocks is onBlocks for a call that has an op.
func combineBlocks(c collect.Call, a *xp.Array, op string, options []Option) *xp.Array {
	how, err := parseOp(op)
	raise(c.Kind.String(), err)
	c.Op = how
	return onBlocks(c, a, options)
}

// onBlocks carries out a call whose ranks are the blocks of a, or panics.
func onBlocks(c collect.Call, a *xp.Array, options []Option) *xp.Array {
	source, result := (*engine.Array)(a), (*engine.Array)(nil)
	s, err := settingsOf(options)
	if err = cmp.Or(source.Check(), err, checkPlainRoot(c.Root)); err == nil {
		c.Algorithm = s.algorithm
		err = engine.Do(c.Kind.String(), func(op *engine.Op) (err error) {
			result, err = collect.Whole(op, c, source, s.along, tasks.Target(s.into))
			return err
		})
	}
	raise(c.Kind.String(), err)
	return (*xp.Array)(cmp.Or(s.into, result))
}

func checkPlainRoot(root int) error {
	if root == Self || root == NoRank {
		return fmt.Errorf("%s cannot be the root of a call on a whole array; give the number of a block", rankName(root))
	}
	return nil
}

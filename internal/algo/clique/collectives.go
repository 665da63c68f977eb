package clique

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Barrier returns when every rank has called it.
func (m *Member) Barrier() error {
	return m.call("Barrier", func(c *call) {
		token := c.upload(make([]byte, 1)).span
		c.collect(device.Collective{Pattern: device.AllReduce, How: kernel.Sum, Type: kernel.Uint8, In: token, Out: token})
	})
}

// Collect is collect.Run for one rank, whose arguments the caller has checked. For an AllToAllV, counts are the rows that it
// sends to each rank, and arrived those that it gets.
func (m *Member) Collect(asked collect.Call, own collect.Rank, counts []int) (result *engine.Array, arrived []int, err error) {
	err = m.call(asked.Kind.String(), func(c *call) {
		var out buffer
		isRoot := asked.Root == c.rank
		switch asked.Kind {
		case collect.Broadcast:
			out = c.broadcast(own.Source, asked.Root)
		case collect.AllGather:
			out = c.allGather(c.copyOf(own.Source), c.size*own.Source.Shape()[0], own.Source.Shape()[1:])
		case collect.AllToAll:
			out = c.allToAll(c.copyOf(own.Source))
		case collect.AllToAllV:
			out, arrived = c.deal(c.copyOf(own.Source), intmath.Counting(c.size), counts, intmath.Counting(c.size))
		case collect.Gather:
			out, _ = c.deal(c.copyOf(own.Source), []int{asked.Root}, own.Source.Shape()[:1], c.allIf(isRoot))
		case collect.Scatter:
			out = c.scatter(own.Source, asked.Root)
		default:
			out = c.reduce(asked, c.copyOf(own.Source))
		}
		switch {
		case isRoot && asked.Kind == collect.Broadcast && own.Into == own.Source:
			c.result = own.Into
		case isRoot || asked.Kind != collect.Reduce && asked.Kind != collect.Gather:
			c.deliver(out, own.Into)
		}
		result = c.result
	})
	return result, arrived, err
}

// allIf returns all the ranks, or none.
func (c *call) allIf(wanted bool) []int {
	if wanted {
		return intmath.Counting(c.size)
	}
	return nil
}

func (c *call) broadcast(a *engine.Array, root int) (b buffer) {
	if root == c.rank {
		b = c.copyOf(a)
	} else {
		b = c.empty(a.DType(), a.Shape())
	}
	c.collect(device.Collective{Pattern: device.Broadcast, Root: root, In: b.span, Out: b.span})
	return b
}

func (c *call) allGather(in buffer, rows int, row []int) buffer {
	out := c.empty(in.dtype, slices.Concat([]int{rows}, row))
	c.collect(device.Collective{Pattern: device.AllGather, In: in.span, Out: out.span})
	return out
}

func (c *call) allToAll(in buffer) buffer {
	all, counts := intmath.Counting(c.size), plan.EvenSizes(in.shape[0], c.size)
	out := c.empty(in.dtype, slices.Concat([]int{c.size * counts[c.rank]}, in.shape[1:]))
	c.transfer(in.cut(all, counts), out.cut(all, slices.Repeat([]int{counts[c.rank]}, c.size)))
	return out
}

func (c *call) scatter(a *engine.Array, root int) (out buffer) {
	if root != c.rank {
		out, _ = c.deal(buffer{}, nil, nil, []int{root})
		return out
	}
	out, _ = c.deal(c.copyOf(a), intmath.Counting(c.size), plan.EvenSizes(a.Shape()[0], c.size), []int{root})
	return out
}

// reduce does an AllReduce, a Reduce or a ReduceScatter.
func (c *call) reduce(asked collect.Call, in buffer) buffer {
	how, t, ok := device.Combinable(asked.Op, in.dtype)
	collective, out := device.Collective{Pattern: device.AllReduce, How: how, Type: t, Root: asked.Root, In: in.span}, in
	shape := slices.Clone(in.shape)
	if asked.Kind == collect.ReduceScatter {
		shape[0] /= c.size
	}
	switch {
	case !ok && asked.Kind == collect.ReduceScatter:
		return c.fold(asked.Op, c.allToAll(in), shape)
	case !ok:
		return c.fold(asked.Op, c.allGather(in, c.size, []int{plan.Size(shape)}), shape)
	case asked.Kind == collect.ReduceScatter:
		collective.Pattern, out = device.ReduceScatter, c.empty(in.dtype, shape)
	case asked.Kind == collect.Reduce:
		collective.Pattern = device.Reduce
	}
	collective.Out = out.span
	c.collect(collective)
	return out
}

// fold combines, in rank order, the equal runs of rows that the ranks have given.
func (c *call) fold(how kernel.Reduction, all buffer, shape []int) buffer {
	return c.buffer(all.dtype, shape, func(op *engine.Op, _ engine.Form) (*engine.Array, error) {
		parts, rows := make([]collect.Rank, c.size), all.shape[0]/c.size
		for rank := range parts {
			parts[rank] = collect.Rank{Device: c.on, Source: all.array.Part(plan.Whole(all.shape).With(0, plan.Span(rank*rows, (rank+1)*rows)))}
		}
		totals, err := collect.Run(op, collect.Call{Kind: collect.Reduce, Algorithm: collect.Direct, Op: how}, parts)
		if err != nil {
			return nil, err
		}
		defer op.Free(totals[0])
		return op.Reshape(totals[0], shape)
	})
}

package collect

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// patterns has the kinds that NCCL has. For the others, the direct schedule is the group of sends and receives that it would make.
var patterns = map[Kind]device.Pattern{
	AllReduce: device.AllReduce, Reduce: device.Reduce, ReduceScatter: device.ReduceScatter, Broadcast: device.Broadcast, AllGather: device.AllGather,
}

// suitsNCCL reports whether a call can be left to NCCL. It would round 16-bit floats at each hop.
func (c Call) suitsNCCL(op *engine.Op, groups []Group, t kernel.DType) bool {
	if !op.Collects() || c.Algorithm != Fastest || len(groups) != 1 || !slices.Equal(slices.Sorted(slices.Values(groups[0].Devices)), plan.Counting(op.NumDevices())) {
		return false
	}
	g := groups[0]
	_, has := patterns[c.Kind]
	_, _, combinable := device.Combinable(c.Op, t)
	switch {
	case !has, g.Inputs[0].Region.Empty(), c.Kind.combines() && (!combinable || t.IsHalf()):
		return false
	case c.Kind == ReduceScatter:
		return slices.IsSorted(g.Devices) && areEqualRuns(g.Outputs, g.Inputs[0].Region)
	case c.Kind == AllGather:
		return slices.IsSorted(g.Devices) && areEqualRuns(g.Inputs, g.Outputs[0].Region)
	}
	return true
}

// areEqualRuns reports whether blocks cut a region into equal runs of rows, in their order.
func areEqualRuns(blocks []Block, whole plan.Region) bool {
	return len(whole) > 0 && whole[0].Count%len(blocks) == 0 &&
		slices.EqualFunc(blocks, splitOver(len(blocks), whole, 0), func(a, b Block) bool { return slices.Equal(a.Region, b.Region) })
}

// leaveToNCCL is run for a schedule without steps. A buffer that is not one run of memory goes by way of scratch.
func (x *executor) leaveToNCCL() {
	how, t, _ := device.Combinable(x.how, x.dtype)
	parts := slices.Repeat([]device.Collective{{Pattern: patterns[x.Kind], How: how, Type: t, Root: x.RootDevice}}, x.Ranks)
	var packs, unpacks []exchange.Piece
	for i, b := range x.Buffers {
		place := x.at(Slot{i, b.Region})
		run := place
		if _, dense := (engine.Place{Extent: plan.Whole(b.Region.Shape()), Access: place.Access}).Origin(b.Region.Shape()); !dense {
			if run = x.borrow(b.Device, b.Region); i < x.Inputs {
				packs = append(packs, engine.Piece(run, place))
			} else {
				unpacks = append(unpacks, engine.Piece(place, run))
			}
		}
		span := device.Span{Buffer: run.Access.Buffer, Offset: int64(run.Access.Offset * x.dtype.Size()), Bytes: int64(b.Region.Size() * x.dtype.Size())}
		if i < x.Inputs {
			parts[b.Device].In = span
		} else {
			parts[b.Device].Out = span
		}
	}
	why := exchange.Purpose{Reason: fmt.Sprintf("%v: %v", x.Kind, x.Algorithm)}
	x.step.Move(packs, x.dtype, why)
	x.step.Collect(parts, why)
	x.step.Move(unpacks, x.dtype, why)
}

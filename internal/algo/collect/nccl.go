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
	_, has := patterns[c.Kind]
	_, _, combinable := device.Combinable(c.Op, t)
	if !has || c.Algorithm != Fastest || c.Kind.combines() && (!combinable || t.IsHalf()) || !op.Collects(nil) || !haveOwnDevices(groups...) {
		return false
	}
	return !slices.ContainsFunc(groups, func(g Group) bool { return !c.fitsNCCL(g) || !op.Collects(c.Kind.seating(g, op.NumDevices())) })
}

// haveOwnDevices reports whether each rank of all groups has a device to itself, which is not Host.
func haveOwnDevices(groups ...Group) bool {
	taken := map[int]bool{device.Host: true}
	for _, g := range groups {
		for _, on := range g.Devices {
			if taken[on] {
				return false
			}
			taken[on] = true
		}
	}
	return true
}

// fitsNCCL reports whether a group has something to move, in buffers like those of NCCL's call.
func (c Call) fitsNCCL(g Group) bool {
	switch {
	case len(g.Devices) == 1, g.Inputs[0].Region.Empty():
		return false
	case c.Kind == ReduceScatter:
		return areEqualRuns(g.Outputs, g.Inputs[0].Region)
	case c.Kind == AllGather:
		return areEqualRuns(g.Inputs, g.Outputs[0].Region)
	}
	return true
}

// seating returns a group's devices in the order of NCCL's ranks, or nil for all devices in rising order. Where the order does
// not matter it is rising, so that fewer communicators are needed.
func (k Kind) seating(g Group, devices int) device.Group {
	seats := g.Devices
	if k != ReduceScatter && k != AllGather {
		seats = slices.Sorted(slices.Values(seats))
	}
	if len(seats) == devices && slices.IsSorted(seats) {
		return nil
	}
	return seats
}

// areEqualRuns reports whether blocks cut a region into equal runs of rows, in their order.
func areEqualRuns(blocks []Block, whole plan.Region) bool {
	return len(whole) > 0 && whole[0].Count%len(blocks) == 0 &&
		slices.EqualFunc(blocks, splitOver(len(blocks), whole, 0), func(a, b Block) bool { return slices.Equal(a.Region, b.Region) })
}

// leaveToNCCL is run for a schedule without steps. A buffer that is not one run of memory goes by way of scratch.
func (x *executor) leaveToNCCL() {
	how, t, _ := device.Combinable(x.how, x.dtype)
	parts, groups := make([]device.Collective, x.devices), make([]device.Group, len(x.groups))
	for i, g := range x.groups {
		groups[i] = x.Kind.seating(g, len(parts))
		root := slices.Index(groups[i].Members(len(parts)), g.Devices[x.root])
		for _, on := range g.Devices {
			parts[on] = device.Collective{Pattern: patterns[x.Kind], How: how, Type: t, Root: root}
		}
	}
	var packs, unpacks []exchange.Piece
	for i, b := range x.Buffers {
		place := x.at(Slot{i, b.Region})
		run := place
		if _, dense := (engine.Place{Extent: plan.Whole(b.Region.Shape()), Access: place.Access}).Origin(b.Region.Shape()); !dense {
			run = x.borrow(b.Device, b.Region)
			if i < x.Inputs {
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
	x.step.Collect(groups, parts, why)
	x.step.Move(unpacks, x.dtype, why)
}

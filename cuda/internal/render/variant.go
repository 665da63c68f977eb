package render

import (
	"math/bits"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Tuning holds the numbers that shape launches.
type Tuning struct {
	Small        int // boxes of fewer points get the general variant
	Threads      int // of a block: a power of two, at least 64
	MapBytes     int // that a thread of a Store keeps in flight in packs; without them it takes twice that
	ReduceBytes  int // that a thread of a Reduce keeps in flight
	ReduceBlocks int // that fill any GPU. It is not taken from the GPU, so that sums are the same on all.
}

// Default is the tuning that the benchmarks of package gpu found best.
var Default = Tuning{Small: 1 << 16, Threads: 256, MapBytes: 16, ReduceBytes: 128, ReduceBlocks: 2048}

// Variant is all that a kernel depends on besides its program.
type Variant struct {
	Threads       int
	Lanes, Unroll int
	Tile          int    // the side of the tiles that a Store turns in shared memory, or 0
	Broadcast     uint64 // with several lanes: a bit for each slot whose lanes are all one element
	Rank          int    // the most axes of a walk
	Boxes         int    // the most boxes of a table
	Wide          bool   // whether indices have 64 bits
}

const (
	packBytes   = 16  // the widest load
	generalRank = 4   // up to which the axes' loop is unrolled
	maxValues   = 16  // of an item
	maxUnroll   = 8   // packs of an item
	minLoose    = 4   // values of an item without packs, or finding them would take longer than reading them
	maxNodes    = 512 // that an item evaluates, which bounds the time to compile
	maxBytes    = 256 // that an item loads, which bounds the registers
	// narrowLimit bounds the points and distances of a box with 32-bit indices.
	narrowLimit = 1<<31 - 1
)

// choose returns the best variant for a box on its own.
func (t Tuning) choose(p *kernel.Program, b *device.Box) Variant {
	v := Variant{Threads: t.Threads, Lanes: 1, Unroll: 1, Rank: rankCapacity(b), Boxes: 1, Wide: isWide(b)}
	if b.Points() < t.Small {
		v.Rank = max(v.Rank, generalRank)
		return v
	}
	if v.Tile = t.tileFor(p, b); v.Tile > 0 {
		v.Threads = t.tileThreads(v.Tile)
		return v
	}
	pointBytes, lanes := packing(p)
	// Rows of a few packs and a rest would spend their time in the rest.
	if last := lastLength(b); lanes > 1 && (last%lanes == 0 || last >= 32*lanes) {
		if broadcast, ok := packs(p, b, lanes); ok {
			v.Lanes, v.Broadcast = lanes, broadcast
		}
	}
	inFlight := t.MapBytes
	switch {
	case p.Statement.Action == kernel.Reduce:
		row := device.Box{Shape: b.Shape[len(b.Shape)-b.Reduced:]}
		inFlight = min(t.ReduceBytes, pointBytes*ceilPow2(min(row.Points(), maxValues)))
	case v.Lanes > 1:
	case sharesRows(p, b):
		inFlight = maxBytes
	default:
		inFlight = max(2*inFlight, min(minLoose*pointBytes, maxBytes))
	}
	v.Unroll = floorPow2(min(inFlight/(pointBytes*v.Lanes), maxUnroll, maxValues/v.Lanes, maxNodes/len(p.Nodes)/v.Lanes))
	return v
}

// admits says whether a variant is right for a box, though it may not be the fastest.
func (v Variant) admits(p *kernel.Program, b *device.Box) bool {
	if v.Tile > 0 || rankCapacity(b) > v.Rank || isWide(b) && !v.Wide {
		return false
	}
	if v.Lanes == 1 {
		return true
	}
	broadcast, ok := packs(p, b, v.Lanes)
	return ok && broadcast == v.Broadcast
}

// traffic returns the bytes that a point reads, or else writes, and the widest element among all those.
func traffic(p *kernel.Program) (pointBytes, widest int) {
	widest = 1
	for i := range p.Nodes {
		if node := &p.Nodes[i]; node.Form == kernel.Load || node.Form == kernel.Gather {
			pointBytes += node.Type.Size()
			widest = max(widest, node.Type.Size())
		}
	}
	if p.Statement.Action != kernel.Reduce {
		widest = max(widest, p.Type.Size())
	}
	return max(pointBytes, widest), widest
}

// packing returns the bytes of a point, as traffic does, and the most lanes that a pack may have.
func packing(p *kernel.Program) (pointBytes, lanes int) {
	pointBytes, widest := traffic(p)
	return pointBytes, floorPow2(min(packBytes/widest, maxBytes/pointBytes, maxNodes/len(p.Nodes)))
}

// packs says whether each operand in memory either lies in aligned packs or is broadcast over them.
func packs(p *kernel.Program, b *device.Box, lanes int) (broadcast uint64, ok bool) {
	last := len(b.Shape) - 1
	switch p.Statement.Action {
	case kernel.Store:
		ok = last >= 0 && aligned(&b.Operands[kernel.Output], lanes)
	case kernel.Reduce:
		ok = b.Reduced > 0 && !readsAcross(p, b)
	case kernel.Scatter:
	}
	for i := 0; ok && i < len(p.Nodes); i++ {
		switch node := &p.Nodes[i]; {
		case node.Form != kernel.Load:
			ok = node.Form != kernel.Gather
		case b.Operands[node.Slot].Strides[last] == 0:
			broadcast |= 1 << node.Slot
		default:
			ok = aligned(&b.Operands[node.Slot], lanes)
		}
	}
	return broadcast, ok
}

func aligned(a *device.Access, lanes int) bool {
	last := len(a.Strides) - 1
	offsets := a.Offset
	for _, stride := range a.Strides[:last] {
		offsets |= stride
	}
	return a.Strides[last] == 1 && offsets&(lanes-1) == 0
}

// readsAcross says whether neighbouring threads of a reduction read fewer sectors by serving
// neighbouring outputs than by sharing one, as in the sums of a matrix's columns.
func readsAcross(p *kernel.Program, b *device.Box) bool {
	kept := len(b.Shape) - b.Reduced
	if kept == 0 || b.Reduced == 0 {
		return kept > 0
	}
	const sectorBytes = 32
	across, along := 0, 0
	for i := range p.Nodes {
		if node := &p.Nodes[i]; node.Form == kernel.Load {
			strides, size := b.Operands[node.Slot].Strides, node.Type.Size()
			// Beyond a sector the stride only breaks ties.
			cost := func(stride int) int { return 64*min(abs(stride)*size, sectorBytes) + bits.Len(uint(abs(stride))) }
			across += cost(strides[kept-1])
			along += cost(strides[len(strides)-1])
		}
	}
	return across < along
}

// rankCapacity rounds the rank of a box's walks up, so that high ranks share kernels.
func rankCapacity(b *device.Box) int {
	rank := max(1, b.Reduced, len(b.Shape)-b.Reduced)
	if rank <= generalRank {
		return rank
	}
	return ceilPow2(rank)
}

func isWide(b *device.Box) bool {
	// Half the limit, because the last item's packs may be numbered beyond the end of their axis.
	wide := b.Points() > narrowLimit/2
	for i := range b.Operands {
		distance := 0
		for axis, stride := range b.Operands[i].Strides {
			distance += abs(stride) * (b.Shape[axis] - 1)
		}
		wide = wide || distance > narrowLimit
	}
	return wide
}

func lastLength(b *device.Box) int {
	if len(b.Shape) == 0 {
		return 1
	}
	return b.Shape[len(b.Shape)-1]
}

func abs(n int) int { return max(n, -n) }

// floorPow2 and ceilPow2 give at least 1.
func floorPow2(n int) int { return 1 << log2(max(n, 1)) }

func ceilPow2(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

func log2(n int) int { return bits.Len(uint(n)) - 1 }

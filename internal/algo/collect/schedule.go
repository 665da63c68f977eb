package collect

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// maxMoves bounds the time and the memory that planning takes.
const maxMoves = 1 << 18

// Schedule is a collective, worked out as steps of moves between buffers.
type Schedule struct {
	Kind      Kind
	Algorithm Algorithm
	// Buffers has the inputs of all groups, then their outputs, then scratch.
	Buffers         []Buffer
	Inputs, Outputs int
	// In each step some rank sends to another, but for a last one in which the ranks copy what they keep.
	Steps [][]Move
	// InPlace says that a rank's output may be the very elements of its input.
	InPlace bool

	groups []Group // where it is left to NCCL
	root   int
}

// Buffer is memory of one rank.
type Buffer struct {
	Block
	Device int
}

// Slot is a region of a buffer, in the indices of the buffer's own region.
type Slot struct {
	Buffer int
	Region plan.Region
}

// Move sets a slot to a copy of one other, or to several combined in their order. All have one shape, which
// is not empty. Each that lies on another rank is a transfer.
type Move struct {
	To   Slot
	From []Slot
}

// Plan returns the schedule in which the groups run a call side by side. The call must name its algorithm.
func Plan(c Call, groups ...Group) (Schedule, error) {
	s := Schedule{Kind: c.Kind, Algorithm: c.Algorithm}
	s.InPlace = c.Kind == AllReduce || c.Kind == Reduce || c.Kind == Broadcast || c.Kind == Scan && c.Algorithm != Direct
	builders, room := make([]builder, len(groups)), maxMoves
	for i, g := range groups {
		builders[i] = builder{Call: c, Group: g, schedule: &s, room: &room, n: len(g.Devices), firstInput: len(s.Buffers)}
		s.Inputs += builders[i].declare(g.Inputs...)
	}
	for i, g := range groups {
		builders[i].firstOutput = len(s.Buffers)
		s.Outputs += builders[i].declare(g.Outputs...)
	}
	if c.Algorithm == byNCCL {
		s.groups, s.root = groups, c.Root
		return s, nil
	}
	var kept []Move
	for i := range builders {
		builders[i].build()
		kept = append(kept, builders[i].kept...)
		if room < 0 {
			return Schedule{}, fmt.Errorf("the %v schedule for %d ranks has more than the limit of %d moves", c.Algorithm, builders[i].n, maxMoves)
		}
	}
	s.Steps = slices.DeleteFunc(append(s.Steps, kept), func(moves []Move) bool { return len(moves) == 0 })
	return s, nil
}

// Reason returns what the ledger says of the transfers of a step, which is counted from 0.
func (s Schedule) Reason(step int) string {
	count := len(s.Steps)
	if !slices.ContainsFunc(s.Steps[count-1], s.crosses) {
		count--
	}
	return reason(s.Kind, s.Algorithm, step+1, count)
}

func reason(k Kind, a Algorithm, step, steps int) string {
	return fmt.Sprintf("%v: %v step %d of %d", k, a, step, steps)
}

// crosses reports whether a move has a transfer.
func (s Schedule) crosses(m Move) bool {
	return slices.ContainsFunc(m.From, func(from Slot) bool { return s.Buffers[from.Buffer].Rank != s.Buffers[m.To.Buffer].Rank })
}

// builder adds the moves of one group to a schedule.
type builder struct {
	Call
	Group
	schedule                *Schedule
	room                    *int // how many more moves the schedule may have
	n                       int  // ranks
	firstInput, firstOutput int
	kept                    []Move // within a rank
}

func (b *builder) build() {
	switch b.Kind {
	case AllReduce:
		b.allReduce()
	case Reduce, ReduceScatter:
		for i, out := range b.Outputs {
			b.combine(out.Region, b.output(i, out.Region), b.scratch)
		}
	case Scan:
		b.scan()
	case AllToAll, AllToAllV:
		b.allToAll()
	case Shift:
		for rank, in := range b.Inputs {
			b.send(0, b.input(rank, in.Region), b.output(b.after(rank, b.By%b.n), in.Region))
		}
	default:
		b.redistribute()
	}
}

func (b *builder) declare(blocks ...Block) int {
	for _, block := range blocks {
		b.schedule.Buffers = append(b.schedule.Buffers, Buffer{block, b.Devices[block.Rank]})
	}
	return len(blocks)
}

func (b *builder) input(i int, region plan.Region) Slot  { return Slot{b.firstInput + i, region} }
func (b *builder) output(i int, region plan.Region) Slot { return Slot{b.firstOutput + i, region} }

func (b *builder) scratch(rank int, region plan.Region) Slot {
	b.declare(Block{rank, region})
	return Slot{len(b.schedule.Buffers) - 1, region}
}

func (b *builder) rankOf(s Slot) int { return b.schedule.Buffers[s.Buffer].Rank }

// after returns the rank that lies some places further round, or back by fewer places than there are ranks.
func (b *builder) after(rank, places int) int { return (rank + places + b.n) % b.n }

// idle reports whether there is nothing to plan for a region: it is empty, or planning has failed.
func (b *builder) idle(region plan.Region) bool { return *b.room < 0 || region.Empty() }

func (b *builder) add(step int, to Slot, from ...Slot) {
	*b.room -= len(from)
	if len(from) == 1 && b.rankOf(to) == b.rankOf(from[0]) {
		b.kept = append(b.kept, Move{to, from})
		return
	}
	for len(b.schedule.Steps) <= step {
		b.schedule.Steps = append(b.schedule.Steps, nil)
	}
	b.schedule.Steps[step] = append(b.schedule.Steps[step], Move{to, from})
}

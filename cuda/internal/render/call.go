package render

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const (
	maxBoxes = 12 // of one call: the nine of a stencil on a grid fit
	// maxPoints bounds what a launch writes, so that its blocks fit a grid. No GPU holds as much.
	maxPoints = 1 << 36
)

// Call is one start of a kernel, over some of a launch's boxes.
type Call struct {
	Variant Variant
	boxes   [maxBoxes]*device.Box
	count   int
}

// Check refuses a launch beyond the limits of the kernels. The launch must be well formed.
func Check(l *device.Launch) error {
	if operands := l.Program.Operands; operands > kernel.MaxOperands {
		return fmt.Errorf("a kernel of %d operands is too large for a GPU: the limit is %d", operands, kernel.MaxOperands)
	}
	worst := Variant{Rank: kernel.MaxAxes, Boxes: 1, Wide: true}
	if tableBytes(l.Program, worst) > maxTableBytes {
		return fmt.Errorf("a kernel with %d scalars is too large for a GPU", l.Program.Scalars)
	}
	written := 0
	for i := range l.Boxes {
		kept := device.Box{Shape: l.Boxes[i].Shape[:len(l.Boxes[i].Shape)-l.Boxes[i].Reduced]}
		if written += kept.Points(); written > maxPoints {
			return fmt.Errorf("a launch over %d points is too large for a GPU: the limit is %d", written, maxPoints)
		}
	}
	return nil
}

// Plan appends the calls that carry out a launch, in order. Buffers play no part in it.
func (t Tuning) Plan(calls []Call, l *device.Launch) []Call {
	p := l.Program
	if p.Statement.Action == kernel.Reduce {
		for i := range l.Boxes {
			calls = append(calls, Call{Variant: t.choose(p, &l.Boxes[i]), boxes: [maxBoxes]*device.Box{&l.Boxes[i]}, count: 1})
		}
		return calls
	}
	// Small boxes ride with the first large one where they can, as a stencil's halos with its interior.
	large := slices.IndexFunc(l.Boxes, func(b device.Box) bool { return b.Points() >= t.Small })
	var lead Variant
	if large >= 0 {
		lead = t.choose(p, &l.Boxes[large])
	}
	first := len(calls)
	for i := range l.Boxes {
		b, v := &l.Boxes[i], lead
		small := b.Points() < t.Small
		if i != large && (large < 0 || !small || !lead.admits(p, b)) {
			v = t.choose(p, b)
		}
		if len(l.Boxes) > 1 { // a table with room for one is quicker to launch
			v.Boxes = max(1, min((maxParameterBytes-scalarsBytes(p.Scalars))/boxBytes(p, v), maxBoxes))
		}
		calls = join(calls, first, v, b)
	}
	return calls
}

// join adds a box to the latest call of its variant from calls[first] on, or else to a new one.
func join(calls []Call, first int, v Variant, b *device.Box) []Call {
	i := len(calls) - 1
	for i >= first && calls[i].Variant != v {
		i--
	}
	if i < first || calls[i].count == v.Boxes {
		i, calls = len(calls), append(calls, Call{Variant: v})
	}
	calls[i].boxes[calls[i].count] = b
	calls[i].count++
	return calls
}

// Table writes a call's table over buffer, and returns it with the number of blocks to start.
// The table is the kernel's parameter, unless it is Indirect.
func (t Tuning) Table(buffer []byte, c *Call, l *device.Launch, workspace uint64) (bytes []byte, blocks int) {
	p, v := l.Program, c.Variant
	out := table{bytes: buffer[:0], variant: v}
	out.scalars(l.Scalars)
	if p.Statement.Action == kernel.Reduce {
		s := t.teams(p, c.boxes[0], v)
		out.uint64s(workspace, workspace+arrivalsOffset)
		out.teams(&s)
		out.operands(p, c.boxes[0])
		out.walk(&s.kept)
		out.walk(&s.reduced)
		blocks = s.tiles * s.splits
	} else {
		for _, b := range c.boxes[:c.count] {
			w := mapWalk(p, b, v)
			boxBlocks := w.items()
			if !w.tiled {
				boxBlocks = intmath.CeilDiv(boxBlocks, v.Threads)
			}
			out.uint64s(uint64(boxBlocks))
			out.operands(p, b)
			out.walk(&w)
			out.padTo(intmath.RoundUp(len(out.bytes), 8))
			blocks += boxBlocks
		}
	}
	out.padTo(tableBytes(p, v))
	return out.bytes, blocks
}

// Indirect says whether a table is too large for a parameter. It must then be copied to TableOffset
// in the workspace, and the parameter is its address there.
func Indirect(table []byte) bool { return len(table) > maxParameterBytes }

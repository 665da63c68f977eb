package collect

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// foldWidth is how many buffers one kernel combines.
const foldWidth = 32

// executor adds a schedule to a step of the engine.
type executor struct {
	Schedule
	step    *engine.Step
	devices int // of the machine
	dtype   kernel.DType
	how     kernel.Reduction
	places  map[int]engine.Place // by buffer
	spare   map[room][]device.Buffer
	folds   map[fold]*kernel.Program
}

// room is a size of scratch on a device.
type room struct{ device, elements int }

// borrow returns scratch, which an earlier step may have used: a long ring needs no more than a short one.
func (x *executor) borrow(on int, extent plan.Region) engine.Place {
	key := room{on, extent.Size()}
	spare := x.spare[key]
	if len(spare) == 0 {
		return x.step.Temporary(on, x.dtype.Size(), extent)
	}
	x.spare[key] = spare[1:]
	return engine.Dense(&device.Lease{Device: on, Buffer: spare[0]}, extent)
}

func (x *executor) giveBack(p engine.Place) {
	key := room{p.Access.Device, p.Extent.Size()}
	x.spare[key] = append(x.spare[key], p.Access.Buffer)
}

// at returns where a slot lies. A buffer that has no place yet gets scratch.
func (x *executor) at(s Slot) engine.Place {
	if _, ok := x.places[s.Buffer]; !ok {
		x.places[s.Buffer] = x.borrow(x.Buffers[s.Buffer].Device, x.Buffers[s.Buffer].Region)
	}
	return x.places[s.Buffer].Part(s.Region)
}

// run adds the steps. The inputs must have their places.
func (x *executor) run() {
	if x.Algorithm == byNCCL {
		x.leaveToNCCL()
		return
	}
	lastRead, teller := x.lastReads(), x.teller()
	for step, moves := range x.Steps {
		w := work{executor: x}
		for _, m := range moves {
			w.add(m)
		}
		x.step.Combine(w.pieces, w.launches, x.dtype, exchange.Purpose{Reason: x.Reason(step), Story: teller.begin(step)})
		teller.end(step)
		for _, buffer := range lastRead[step] {
			x.giveBack(x.places[buffer])
		}
		for _, place := range w.staged {
			x.giveBack(place)
		}
	}
}

// lastReads lists, for each step, the scratch that no later one needs.
func (s Schedule) lastReads() [][]int {
	last := make([]int, len(s.Buffers))
	for step, moves := range s.Steps {
		for _, m := range moves {
			for _, from := range m.From {
				last[from.Buffer] = step
			}
		}
	}
	buffers := make([][]int, len(s.Steps))
	for buffer := s.Inputs + s.Outputs; buffer < len(last); buffer++ {
		buffers[last[buffer]] = append(buffers[last[buffer]], buffer)
	}
	return buffers
}

// work is the copies of one step, and the kernels that follow them.
type work struct {
	*executor
	pieces   []exchange.Piece
	launches []*device.Launch
	staged   []engine.Place
}

// add adds a move: a copy, or else kernels that combine at most foldWidth operands each.
func (w *work) add(m Move) {
	to := w.at(m.To)
	if len(m.From) == 1 {
		if from := w.at(m.From[0]); !sameElements(to, from) {
			w.pieces = append(w.pieces, exchange.Piece{Shape: to.Extent.Shape(), To: to.Access, From: from.Access})
		}
		return
	}
	operands := make([]device.Access, len(m.From))
	for i, slot := range m.From {
		operands[i] = w.readable(w.at(slot), to.Access.Device).Access
	}
	f := fold{how: w.how, first: w.dtype, rest: w.dtype}
	if len(operands) > foldWidth {
		f.out = widened(w.dtype)
		total := w.step.Temporary(to.Access.Device, f.out.Size(), to.Extent)
		for len(operands) > foldWidth {
			w.launch(f, total, operands[:foldWidth])
			f.first, operands = f.out, operands[foldWidth-1:]
			operands[0] = total.Access
		}
	}
	f.out = w.dtype
	w.launch(f, to, operands)
}

// readable returns a place where a kernel on a device can read the elements: where they lie, if the route allows.
func (w *work) readable(p engine.Place, on int) engine.Place {
	if w.step.CanRead(on, p.Access.Device) {
		return p
	}
	staged := w.borrow(on, p.Extent)
	w.pieces, w.staged = append(w.pieces, engine.Piece(staged, p)), append(w.staged, staged)
	return staged
}

func (w *work) launch(f fold, to engine.Place, operands []device.Access) {
	f.count = len(operands)
	if w.folds[f] == nil {
		w.folds[f] = f.program()
	}
	box := device.Box{Shape: to.Extent.Shape(), Operands: slices.Concat([]device.Access{to.Access}, operands)}
	w.launches = append(w.launches, &device.Launch{Program: w.folds[f], Boxes: []device.Box{box.Simplify()}})
}

// fold is a kernel that combines its operands from left to right.
type fold struct {
	how              kernel.Reduction
	count            int
	first, rest, out kernel.DType
}

func (f fold) program() *kernel.Program {
	var b kernel.Builder
	wide := widened(f.rest)
	signature := kernel.Signature{In: [3]kernel.DType{wide, wide}, Out: wide}
	total := b.Load(f.first)
	for range f.count - 1 {
		total = b.Apply(f.how.Op(), signature, total, b.Load(f.rest))
	}
	return b.Store(b.Cast(total, f.out))
}

// widened returns the dtype in which one kernel combines, so that it rounds a 16-bit float once.
func widened(t kernel.DType) kernel.DType {
	if t.IsHalf() {
		return kernel.Float32
	}
	return t
}

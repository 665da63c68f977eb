package lower

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) jump(i *ssa.Jump) {
	f.tick(i.Block())
	f.edge(i.Block(), 0)
}

func (f *function) branch(i *ssa.If) {
	f.tick(i.Block())
	var condition string
	if comparison, ok := i.Cond.(*ssa.BinOp); ok && f.decidesBranch(comparison) {
		condition = f.operation(comparison)
	} else {
		condition = f.value(i.Cond).text
	}
	test := f.current
	for n, successor := range i.Block().Succs {
		target := f.blocks[successor.Index]
		if _, copies := successor.Instrs[0].(*ssa.Phi); copies {
			target = f.newBlock()
			f.current = target
			f.edge(i.Block(), n)
		}
		test.successors = append(test.successors, target)
	}
	f.current = test
	f.emit("if %s { goto L%d }; goto L%d", condition, test.successors[0].label, test.successors[1].label)
}

// tick lets a stop end a loop: it looks for one before each jump backwards, of which every loop has one.
func (f *function) tick(from *ssa.BasicBlock) {
	if slices.ContainsFunc(from.Succs, func(to *ssa.BasicBlock) bool { return to.Index <= from.Index }) {
		f.act((*run.Frame).Tick)
	}
}

// edge gives the successor's φ-nodes their values, all at once, and jumps there.
func (f *function) edge(from *ssa.BasicBlock, successor int) {
	to := from.Succs[successor]
	var targets, held []operand
	for _, instruction := range to.Instrs {
		if phi, ok := instruction.(*ssa.Phi); ok {
			target := f.value(phi)
			temporary := f.newRegister(target.typ)
			f.assign(temporary, "%s", f.value(phi.Edges[slices.Index(to.Preds, from)]))
			targets, held = append(targets, target), append(held, temporary)
		}
	}
	for n, target := range targets {
		f.assign(target, "%s", held[n])
	}
	f.current.successors = []*block{f.blocks[to.Index]}
	f.emit("goto L%d", to.Index)
}

func (f *function) returnValues(i *ssa.Return) {
	results := f.values(i.Results...)
	f.operate(nil, results, func(slot slotOf) run.Operation {
		slots := slot.all(results)
		return func(frame *run.Frame) { frame.Return(slots) }
	})
	f.emit("return")
}

func (f *function) panicStatement(i *ssa.Panic) {
	if fault, ok := rangeFault(i); ok {
		f.act(func(*run.Frame) { panic(fault) })
	} else {
		f.helper(nil, panicWith, f.value(i.X))
	}
	f.emit("return")
}

// rangeFault gives the runtime's words to go/ssa's own panics, which have no position.
func rangeFault(i *ssa.Panic) (run.Fault, bool) {
	switch {
	case i.Pos().IsValid():
		return "", false
	case i.Block().Comment == "yield-invalid":
		return run.Faultf("range function continued iteration after function for loop body returned false"), true
	}
	return run.Faultf("range function recovered a loop body panic and did not resume panicking"), true
}

func panicWith(in []reflect.Value) []reflect.Value { panic(in[0].Interface()) }

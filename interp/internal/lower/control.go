package lower

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"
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
		condition = f.variable(i.Cond).text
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

// tick lets a stop end a loop: every loop jumps somewhere to a block that is not a later one.
func (f *function) tick(from *ssa.BasicBlock) {
	if f.marked == 0 && slices.ContainsFunc(from.Succs, func(to *ssa.BasicBlock) bool { return to.Index <= from.Index }) {
		f.emitMark(nil)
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
	if len(i.Results) == 0 {
		// yaegi loops for ever if two jumps lead straight to a bare return.
		f.emit("goto R%d; R%[1]d: return", f.current.label)
		return
	}
	f.emit("return %s", list(f.values(i.Results...)))
}

func (f *function) panicStatement(i *ssa.Panic) {
	f.mark()
	f.helper(nil, panicWith, f.value(i.X))
	var zeros []operand
	for _, t := range f.types.Tuple(f.source.Signature.Results()) {
		zeros = append(zeros, f.zero(t))
	}
	f.emit("return %s", list(zeros))
}

func panicWith(in []reflect.Value) []reflect.Value { panic(in[0].Interface()) }

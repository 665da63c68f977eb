package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// An operation is a step that the host carries out. What build returns must refer to nothing of
// the link or of its SSA form, which it would keep alive.
type operation struct {
	build   func(slot slotOf) run.Operation
	line    *token.Position
	unlocks operand // a map; see keepLocked
}

// slotOf says where an operand lies in the frame, which is known only once registers are shared.
type slotOf func(operand) int

func (slot slotOf) all(operands []operand) []int {
	slots := make([]int, len(operands))
	for n, o := range operands {
		slots[n] = slot(o)
	}
	return slots
}

// operate emits an operation. It must read all that it uses before it sets a result.
func (f *function) operate(results, uses []operand, build func(slot slotOf) run.Operation) {
	step := newStep(results, list(uses))
	step.operation = &operation{build: build, line: f.position(f.pos)}
	f.current.steps = append(f.current.steps, step)
}

// act emits an operation with no operands.
func (f *function) act(action run.Operation) {
	f.operate(nil, nil, func(slotOf) run.Operation { return action })
}

// mark gives its line to a step of yaegi's that may panic.
func (f *function) mark() { f.act(nil) }

// helper emits an operation that works through package reflect; see run.Frame.Apply.
func (f *function) helper(results []operand, call body, args ...operand) {
	f.operate(results, args, func(slot slotOf) run.Operation {
		in, out := slot.all(args), slot.all(results)
		return func(frame *run.Frame) { frame.Apply(call, in, out) }
	})
}

// snapshot copies the arguments that may be slots of a frame. A helper needs that if it keeps them after it has returned.
func snapshot(in []reflect.Value) []reflect.Value {
	in = slices.Clone(in)
	for n, v := range in {
		if v.CanAddr() {
			in[n] = rtype.Snapshot(v)
		}
	}
	return in
}

// compute emits a helper for an instruction with one result.
func (f *function) compute(v ssa.Value, call func(in []reflect.Value) reflect.Value, args ...operand) {
	f.helper(f.results(v), func(in []reflect.Value) []reflect.Value { return values(call(in)) }, args...)
}

// perform emits a helper with no result.
func (f *function) perform(call func(in []reflect.Value), args ...operand) {
	f.helper(nil, effect(call), args...)
}

func effect(call func(in []reflect.Value)) body {
	return func(in []reflect.Value) []reflect.Value {
		call(in)
		return nil
	}
}

// results returns the registers of an instruction's values. The parts of a tuple get one each, which
// is also the register of the instructions that extract it.
func (f *function) results(v ssa.Value) []operand {
	tuple, ok := v.Type().(*types.Tuple)
	if !ok {
		return []operand{f.value(v)}
	}
	var parts []operand
	for part := range tuple.Variables() {
		t := boolType // for a part that is left out, such as the key of a range over values
		if part.Type() != types.Typ[types.Invalid] {
			t = f.types.Type(part.Type())
		}
		parts = append(parts, f.newRegister(t))
	}
	for _, use := range *v.Referrers() {
		if extract, ok := use.(*ssa.Extract); ok {
			f.operands[extract] = parts[extract.Index]
		}
	}
	return parts
}

func (f *function) values(vs ...ssa.Value) []operand {
	var operands []operand
	for _, v := range vs {
		operands = append(operands, f.value(v))
	}
	return operands
}

func typesOf(operands []operand) []reflect.Type {
	var list []reflect.Type
	for _, o := range operands {
		list = append(list, o.typ)
	}
	return list
}

func list(operands []operand) string {
	var texts []string
	for _, o := range operands {
		texts = append(texts, o.text)
	}
	return strings.Join(texts, ", ")
}

// integer returns a value of any integer type as an int. One too large for that turns negative.
func integer(v reflect.Value) int {
	if v.CanInt() {
		return int(v.Int())
	}
	return int(v.Uint())
}

// withOK returns the results of a comma-ok form, whose second may be of any boolean type, or absent.
func withOK(results []reflect.Type, v reflect.Value, ok bool) []reflect.Value {
	if !v.IsValid() {
		v = reflect.Zero(results[0])
	}
	if len(results) == 1 {
		return values(v)
	}
	return values(v, reflect.ValueOf(ok).Convert(results[1]))
}

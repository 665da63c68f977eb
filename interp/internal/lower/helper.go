package lower

import (
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// helper emits a call of the host. The body must refer to nothing of the link or of its SSA form,
// which it would keep alive.
func (f *function) helper(results []operand, call body, args ...operand) {
	if f.hasArrays && len(results) == 1 && results[0].typ.Kind() == reflect.Func {
		// A second result keeps the function, and what it captures, out of a temporary; see emitCall.
		single := call
		call = func(in []reflect.Value) []reflect.Value { return values(single(in)[0], reflect.ValueOf(true)) }
		results = append(results, f.newRegister(boolType))
	}
	f.emitCall(results, f.helperFunc(results, call, args), args)
}

func (f *function) helperFunc(results []operand, call body, args []operand) operand {
	return f.symbol(reflect.MakeFunc(reflect.FuncOf(typesOf(args), typesOf(results), false), call))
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

// failIf emits a test for a fault, which costs no mark while it passes.
func (f *function) failIf(condition string, fault func(in []reflect.Value) run.Fault, args ...operand) {
	at := f.position(f.pos)
	fail := func(in []reflect.Value) []reflect.Value { panic(&run.Panic{Value: fault(in), At: at}) }
	f.emit("if %s { %s(%s) }", condition, f.helperFunc(nil, fail, args), list(args))
}

func (f *function) emitCall(results []operand, callee operand, args []operand) {
	format := "%s(%s)"
	if callee.typ.IsVariadic() {
		format = "%s(%s...)"
	}
	if len(results) == 1 && results[0].typ.Kind() == reflect.Func {
		// Without the parentheses, yaegi replaces the register by one that cannot be assigned again.
		format = "(" + format + ")"
	}
	f.assignAll(results, format, callee, list(args))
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

package lower

import (
	"fmt"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) call(i *ssa.Call) {
	var direct operand
	switch callee := i.Call.Value.(type) {
	case *ssa.Builtin:
		if f.nativeBuiltin(i, callee.Name()) {
			return
		}
	case *ssa.Function:
		if _, compiled := f.callee(callee); compiled.IsValid() {
			direct = f.symbol(compiled)
		}
	default:
		if !i.Call.IsInvoke() {
			direct = f.variable(callee)
		}
	}
	f.mark()
	if direct.typ != nil {
		f.emitCall(f.results(i), direct, f.values(i.Call.Args...))
	} else {
		call, args := f.prepare(&i.Call)
		f.helper(f.results(i), call, args...)
	}
	f.noteOrigin(i)
}

// noteOrigin tells an array from a call which line made it, since it may fail when it is computed, much later.
func (f *function) noteOrigin(i *ssa.Call) {
	if at := f.position(f.pos); at != nil && IsArray(i.Type()) {
		line := fmt.Sprintf("%s:%d", at.Filename, at.Line)
		f.perform(func(in []reflect.Value) {
			if array := (*engine.Array)(in[0].UnsafePointer()); array.Check() == nil {
				array.MadeAt(&line)
			}
		}, f.value(i))
	}
}

// prepare returns any call as a body, with the operands to pass it.
func (f *function) prepare(call *ssa.CallCommon) (body, []operand) {
	if call.IsInvoke() {
		receiver := f.value(call.Value)
		return invoke(receiver.typ, call.Method.Name()), append([]operand{receiver}, f.values(call.Args...)...)
	}
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		return f.builtin(callee, f.values(call.Args...))
	case *ssa.Function:
		static, _ := f.callee(callee)
		return static, f.values(call.Args...)
	}
	dynamic := func(in []reflect.Value) []reflect.Value { return apply(in[0], in[1:]) }
	return dynamic, append(f.values(call.Value), f.values(call.Args...)...)
}

func (f *function) functionValue(source *ssa.Function) operand {
	call, compiled := f.callee(source)
	if !compiled.IsValid() {
		compiled = reflect.MakeFunc(f.flatType(source.Signature), call)
	}
	return f.symbol(compiled)
}

// closure binds the captured variables' addresses, which the function takes before its parameters.
func (f *function) closure(i *ssa.MakeClosure) {
	call, _ := f.callee(i.Fn.(*ssa.Function))
	t := f.types.Type(i.Type())
	f.compute(i, func(captured []reflect.Value) reflect.Value {
		return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value { return call(slices.Concat(captured, in)) })
	}, f.values(i.Bindings...)...)
}

func (f *function) goStatement(i *ssa.Go) {
	f.mark()
	call, args := f.prepare(&i.Call)
	f.perform(func(in []reflect.Value) {
		run.FrameOf(in[0]).Go(func() { call(in[1:]) })
	}, slices.Insert(args, 0, frame)...)
}

package lower

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/host"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) call(i *ssa.Call) {
	switch callee := i.Call.Value.(type) {
	case *ssa.Builtin:
		f.callBuiltin(i, callee)
	case *ssa.Function:
		f.callStatic(i, callee)
	default:
		if i.Call.IsInvoke() {
			f.callMethod(i)
		} else {
			f.callValue(i)
		}
	}
	f.noteOrigin(i)
}

func (f *function) callStatic(i *ssa.Call, callee *ssa.Function) {
	call, compiled := f.callee(callee)
	args, results := f.values(i.Call.Args...), f.results(i)
	direct := directCall(compiled)
	f.operate(results, args, func(slot slotOf) run.Operation {
		in, out := slot.all(args), slot.all(results)
		if closure := run.ClosureOf(call); closure != nil {
			return func(frame *run.Frame) { frame.Call(closure, in, out) }
		}
		if direct != nil {
			return direct(in, out)
		}
		return func(frame *run.Frame) { frame.Apply(call, in, out) }
	})
}

func (f *function) callValue(i *ssa.Call) {
	call, args := f.prepare(&i.Call)
	results := f.results(i)
	f.operate(results, args, func(slot slotOf) run.Operation {
		in, out := slot.all(args), slot.all(results)
		return func(frame *run.Frame) {
			if closure := run.ClosureOf(rtype.Body(frame.Address(in[0]))); closure != nil {
				frame.Call(closure, in[1:], out)
			} else {
				frame.Apply(call, in, out)
			}
		}
	})
}

func (f *function) callMethod(i *ssa.Call) {
	call, args := f.prepare(&i.Call)
	results, name := f.results(i), i.Call.Method.Name()
	f.operate(results, args, func(slot slotOf) run.Operation {
		in, out := slot.all(args), slot.all(results)
		return func(frame *run.Frame) {
			if receiver := frame.Value(in[0]).Elem(); receiver.IsValid() {
				method, _ := rtype.Lookup(receiver.Type(), name)
				if closure := run.ClosureOf(method); closure != nil {
					frame.Invoke(closure, receiver, in[1:], out)
					return
				}
			}
			frame.Apply(call, in, out)
		}
	})
}

// noteOrigin tells an array from a call which line made it, since it may fail when it is computed, much later.
// If the array is a temporary with one use, it is told that too; see usedOnce.
func (f *function) noteOrigin(i *ssa.Call) {
	if at := f.position(f.pos); at != nil && notation.IsArray(i.Type()) {
		line := fmt.Sprintf("%s:%d", at.Filename, at.Line)
		result, once := f.value(i), usedOnce(i)
		f.operate(nil, []operand{result}, func(slot slotOf) run.Operation {
			at := slot(result)
			return func(frame *run.Frame) {
				if array := *(**engine.Array)(frame.Address(at)); array.Check() == nil {
					if array.MadeAt(&line); once {
						array.UsedOnce()
					}
				}
			}
		})
	}
}

// prepare returns any call as a body, with the operands to pass it.
func (f *function) prepare(call *ssa.CallCommon) (body, []operand) {
	if call.IsInvoke() {
		receiver := f.value(call.Value)
		return f.invoke(receiver.typ, call.Method.Name()), append([]operand{receiver}, f.values(call.Args...)...)
	}
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		return f.builtin(callee, f.values(call.Args...))
	case *ssa.Function:
		static, _ := f.callee(callee)
		return static, f.values(call.Args...)
	}
	dynamic := func(in []reflect.Value) []reflect.Value { return host.Apply(in[0], in[1:]) }
	return dynamic, append(f.values(call.Value), f.values(call.Args...)...)
}

func (f *function) functionValue(source *ssa.Function) operand {
	call, compiled := f.callee(source)
	if !compiled.IsValid() {
		return f.symbol(reflect.MakeFunc(f.flatType(source.Signature), call))
	}
	object := source.Object().(*types.Func)
	if !f.libraryFuncs[object].IsValid() {
		f.libraryFuncs[object] = compiled
	}
	return f.symbol(f.libraryFuncs[object])
}

// closure binds the captured variables' addresses, which the function takes before its parameters.
func (f *function) closure(i *ssa.MakeClosure) {
	call, _ := f.callee(i.Fn.(*ssa.Function))
	t, interpreted := f.types.Type(i.Type()), run.ClosureOf(call).Func
	f.compute(i, func(captured []reflect.Value) reflect.Value {
		return reflect.MakeFunc(t, (&run.Closure{Func: interpreted, Captured: snapshot(captured)}).Call)
	}, f.values(i.Bindings...)...)
}

func (f *function) goStatement(i *ssa.Go) {
	call, args := f.prepare(&i.Call)
	f.perform(func(in []reflect.Value) {
		kept := snapshot(in[1:])
		run.FrameOf(in[0]).Go(func() { call(kept) })
	}, slices.Insert(args, 0, frame)...)
}

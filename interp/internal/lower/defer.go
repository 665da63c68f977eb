package lower

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/mirror"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) deferStatement(i *ssa.Defer) {
	f.mark()
	owner := frame
	if i.DeferStack != nil { // the body of a range over a function defers to the function around it
		owner = f.value(i.DeferStack)
	}
	call, args := f.prepare(&i.Call)
	recovers, invokes := mayRecover(&i.Call), i.Call.IsInvoke()
	f.perform(func(in []reflect.Value) {
		if invokes && in[1].IsNil() {
			panic(run.ErrNil)
		}
		run.FrameOf(in[0]).Defer(func() { call(in[1:]) }, recovers)
	}, slices.Insert(args, 0, owner)...)
}

// mayRecover is false if the callee is known not to call recover, which saves offering it the panic.
func mayRecover(call *ssa.CallCommon) bool {
	if _, builtin := call.Value.(*ssa.Builtin); builtin {
		return false
	}
	callee := call.StaticCallee()
	if callee == nil || callee.Parent() == nil {
		return callee == nil || callee.Object() == nil || forwards(callee) || mirror.Interpreted(callee.Object().Pkg())
	}
	for _, b := range callee.Blocks {
		for _, instruction := range b.Instrs {
			if inner, ok := instruction.(ssa.CallInstruction); ok && inner.Common().Value.Name() == "recover" {
				return true
			}
		}
	}
	return false
}

func (f *function) runDefers() {
	f.perform(func(in []reflect.Value) { run.FrameOf(in[0]).RunDefers() }, frame)
}

// keepResults tells the frame where the results lie, once the last has been allocated. It stands in
// for go/ssa's recover block, which only loads and returns them.
func (f *function) keepResults(allocated *ssa.Alloc) {
	if f.source.Recover == nil {
		return
	}
	var results []ssa.Value
	for _, instruction := range f.source.Recover.Instrs {
		if load, ok := instruction.(*ssa.UnOp); ok {
			results = append(results, load.X)
		}
	}
	if len(results) > 0 && results[len(results)-1] == allocated {
		f.perform(func(in []reflect.Value) {
			run.FrameOf(in[0]).KeepResults(in[1:])
		}, slices.Insert(f.values(results...), 0, frame)...)
	}
}

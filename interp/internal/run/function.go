package run

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
)

// Body is a function on values. Its variadic arguments come as one slice.
type Body = func(in []reflect.Value) []reflect.Value

// Func is an interpreted function. Callers hold the Func, so they follow when its code is replaced.
type Func struct {
	machine *Machine
	code    atomic.Pointer[Code]
}

// NewFunc returns a function that needs code before its first call.
func (m *Machine) NewFunc() *Func { return &Func{machine: m} }

// Swap gives the function new code, and returns the old.
func (f *Func) Swap(code *Code) *Code { return f.code.Swap(code) }

// Origin returns Source.Origin of the function's present code.
func (f *Func) Origin() any {
	if code := f.code.Load(); code != nil {
		return code.origin
	}
	return nil
}

// Closure is a function with the values of its first parameters, which are addressable.
type Closure struct {
	Func     *Func
	Captured []reflect.Value
}

// Body returns the function as compiled code calls it.
func (f *Func) Body() Body { return (&Closure{Func: f}).Call }

// Call runs the function for compiled code. As a method value it is a Body.
func (c *Closure) Call(args []reflect.Value) []reflect.Value {
	frame := c.enter(c.Func.machine.thread(), nil)
	for n, p := range frame.code.parameters[len(c.Captured):] {
		frame.slots[p.slot].Set(args[n])
	}
	frame.run()
	results := make([]reflect.Value, len(frame.code.results))
	for n := range results {
		results[n] = rtype.Snapshot(*frame.result(n))
	}
	frame.release()
	return results
}

// methodValue is how the compiler lays out c.Call as a value.
type methodValue struct {
	code     uintptr
	receiver *Closure
}

var callCode = reflect.ValueOf(new(Closure).Call).Pointer()

// ClosureOf returns c if the body is c.Call, and otherwise nil.
func ClosureOf(body Body) *Closure {
	if value := *(*unsafe.Pointer)(unsafe.Pointer(&body)); value != nil && *(*uintptr)(value) == callCode {
		return (*methodValue)(value).receiver
	}
	return nil
}

// Call calls an interpreted function, with arguments and results in the given slots of f.
func (f *Frame) Call(c *Closure, args, results []int) {
	callee := c.enter(f.thread, f)
	callee.take(f, args)
	callee.run()
	callee.give(f, results)
}

// Invoke is Call for a method, whose receiver is in no slot.
func (f *Frame) Invoke(c *Closure, receiver reflect.Value, args, results []int) {
	callee := c.enter(f.thread, f)
	callee.slots[callee.code.parameters[0].slot].Set(receiver)
	callee.take(f, args)
	callee.run()
	callee.give(f, results)
}

// take sets the last parameters.
func (f *Frame) take(caller *Frame, args []int) {
	for n, p := range f.code.parameters[len(f.code.parameters)-len(args):] {
		p.move(f.Address(p.slot), caller.Address(args[n]))
	}
}

func (f *Frame) give(caller *Frame, results []int) {
	for n, move := range f.code.results {
		move(caller.Address(results[n]), rtype.Address(f.result(n)))
	}
	f.release()
}

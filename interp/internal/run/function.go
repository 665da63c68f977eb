package run

import (
	"go/token"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// MaxDepth is about how many calls may be under way on one goroutine.
const MaxDepth = 50_000

// hostFramesPerCall is the fewest frames of compiled code that an interpreted call puts on the stack.
const hostFramesPerCall = 9

// ErrTooDeep is the fault of recursion past MaxDepth. As in Go, it cannot be recovered.
const ErrTooDeep = Fault("stack overflow: recursion is more than 50000 calls deep")

// Func is an interpreted function. Callers hold the Func, so they follow when its code is replaced.
type Func struct {
	machine *Machine
	code    atomic.Pointer[Code]
}

// Code is a function's compiled body.
type Code struct {
	body     func([]reflect.Value) []reflect.Value // takes the frame, and then the function's own parameters
	forwards bool
}

// NewFunc returns a function that needs code before its first call.
func (m *Machine) NewFunc() *Func { return &Func{machine: m} }

// Swap gives the function new code, and returns the old.
func (f *Func) Swap(code *Code) *Code { return f.code.Swap(code) }

// Call takes captured variables, the receiver and the arguments, with variadic ones as one slice.
func (f *Func) Call(args []reflect.Value) (results []reflect.Value) {
	m, code := f.machine, f.code.Load()
	frame := &Frame{machine: m, epoch: m.epoch.Load()}
	defer frame.leave()
	if n := m.frames.Add(1); n > MaxDepth && n%1024 == 0 && tooDeep() {
		panic(&Panic{Value: ErrTooDeep})
	}
	if m.numOffers.Load() > 0 && !code.forwards {
		frame.deferrer = m.withdrawOffer()
	}
	in := append(make([]reflect.Value, 0, len(args)+1), reflect.ValueOf(unsafe.Pointer(frame)))
	in = append(in, args...)
	if caught := try(func() { results = code.body(in) }); caught != nil {
		frame.caught(caught)
		frame.RunDefers()
		return frame.recoveredResults()
	}
	return results
}

// tooDeep measures the calling goroutine, which is slow, so Call asks only when it may be true.
func tooDeep() bool {
	var pc [1]uintptr
	return runtime.Callers(MaxDepth*hostFramesPerCall, pc[:]) > 0
}

// Frame is one call under way.
type Frame struct {
	machine   *Machine
	epoch     *epoch
	at        *token.Position
	defers    []deferred
	results   []reflect.Value // addresses, if the function defers
	unwinding any             // a *Panic or a stop
	deferrer  *Frame          // the panicking frame that deferred this call
}

// FrameOf returns the frame that a body has as its first parameter.
func FrameOf(parameter reflect.Value) *Frame { return (*Frame)(parameter.UnsafePointer()) }

// Mark records the line that the frame has reached, unless it is nil, and heeds a stop.
func (f *Frame) Mark(at *token.Position) {
	if at != nil {
		f.at = at
	}
	if f.epoch.stopped.Load() {
		panic(stop{f.epoch.cause})
	}
}

// Go starts a goroutine, whose panics belong to the frame's line if they have none of their own.
func (f *Frame) Go(call func()) {
	m, at := f.machine, f.at
	go m.Guard(func() {
		if caught := try(call); caught != nil {
			panic(locate(caught, at))
		}
	})
}

func (f *Frame) caught(value any) { f.unwinding = locate(value, f.at) }

func locate(caught any, at *token.Position) any {
	if p, ok := caught.(*Panic); ok && p.At == nil {
		p.At = at
	}
	return caught
}

// leave runs the deferred calls that are left, which only runtime.Goexit causes.
func (f *Frame) leave() {
	f.machine.frames.Add(-1)
	if len(f.defers) > 0 {
		f.RunDefers()
	}
}

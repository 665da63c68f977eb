package run

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
)

// What one goroutine's calls may take. The runtime doubles a stack, and ends the process at 1 GB.
const (
	maxStack  = 125 << 20 // of the goroutine's own stack
	maxFrames = 384 << 20 // of frames, which lie on the heap
)

// MaxLocal is the most that one variable counts for: compiled code keeps larger ones on the heap.
const MaxLocal = 128 << 10

const errTooDeep = Fatal("stack overflow: the recursion is too deep")

// Frame is one call under way.
type Frame struct {
	yaegiFrame // first, so that yaegi's actions take a *Frame for their own

	code      *Code
	thread    *thread
	depth     uintptr // the size of this frame and of its interpreted callers
	operation int     // the latest
	returned  []int   // the slots of the results
	arguments []reflect.Value
	mapLock   *sync.Mutex
	below     *Frame // on the shelf, while idle
	height    int

	defers    []deferred
	results   []reflect.Value // the variables, if the function defers
	unwinding any             // a *Panic or a stop
	deferrer  *Frame          // the panicking frame that deferred this call
}

// FrameOf returns the frame whose FrameSlot holds the value.
func FrameOf(v reflect.Value) *Frame { return (*Frame)(v.UnsafePointer()) }

// Address returns where a slot's value lies.
func (f *Frame) Address(slot int) unsafe.Pointer { return rtype.Address(&f.slots[slot]) }

// Value returns a slot, which is addressable.
func (f *Frame) Value(slot int) reflect.Value { return f.slots[slot] }

// Apply calls a body on slots. It gets the slots themselves, and must copy what it keeps.
func (f *Frame) Apply(body Body, args, results []int) {
	f.arguments = f.arguments[:0]
	for _, slot := range args {
		f.arguments = append(f.arguments, f.slots[slot])
	}
	for n, result := range body(f.arguments) {
		f.slots[results[n]].Set(result)
	}
	clear(f.arguments)
	f.Resume()
}

// Resume must follow a call of compiled code. It ends the goroutine if its run has returned without it meanwhile, or
// if that code has recovered from the panic of a stack overflow, as package fmt does.
func (f *Frame) Resume() {
	if f.thread.overflowed || f.thread.epoch.abandoned.Load() {
		f.Tick()
	}
}

// Return names the slots of the function's results.
func (f *Frame) Return(results []int) { f.returned = results }

// Tick unwinds the goroutine if it has been stopped. Only loops, calls and waits look, so that a stop seldom comes
// between a Lock and its Unlock.
func (f *Frame) Tick() { f.thread.heed() }

// Line returns the place of the latest operation, or nil.
func (f *Frame) Line() *token.Position { return f.code.lines[f.operation] }

// enter returns a frame that lacks only the arguments.
func (c *Closure) enter(t *thread, caller *Frame) *Frame {
	t.heed()
	code := c.Func.code.Load()
	depth := code.size
	if caller != nil {
		depth += caller.depth
	}
	if depth > maxFrames || t.goroutine.StackInUse() > maxStack {
		t.overflow(code, caller)
	}
	f := t.idle[code.shelf]
	if f != nil && f.code == code {
		t.idle[code.shelf], f.below = f.below, nil
	} else {
		f = code.newFrame()
	}
	f.thread, f.depth = t, depth
	if t.offer != nil && !code.forwards {
		f.deferrer, t.offer = t.offer, nil
	}
	for n := range c.Captured {
		p := code.parameters[n]
		p.move(f.Address(p.slot), rtype.Address(&c.Captured[n]))
	}
	return f
}

// overflow fails the run before it unwinds, which takes long.
func (t *thread) overflow(callee *Code, caller *Frame) {
	at := callee.lines[0]
	if caller != nil {
		at = cmp.Or(caller.Line(), at)
	}
	if at == nil && t.goroutine.StackInUse()-maxStack < 1<<20 {
		return // for now: a call or two further on, there may be a line of the user's to name
	}
	t.overflowed = true
	t.machine.Abort(&Panic{Value: errTooDeep, At: at})
}

func (c *Code) newFrame() *Frame {
	f := &Frame{code: c}
	f.slots = slices.Clone(c.slots)
	for _, slot := range c.variables {
		rtype.Renew(&f.slots[slot])
	}
	*(**Frame)(f.Address(FrameSlot)) = f
	return f
}

// release keeps a frame that has returned for another call.
func (f *Frame) release() {
	for _, slot := range f.code.pointers {
		f.slots[slot].SetZero()
	}
	f.results, f.deferrer = nil, nil
	shelf := &f.thread.idle[f.code.shelf]
	switch top := *shelf; {
	case top == nil || top.code != f.code:
		*shelf, f.height = f, 1
	case top.height < shelfHeight:
		*shelf, f.below, f.height = f, top, top.height+1
	}
}

func (f *Frame) result(n int) *reflect.Value {
	if f.returned == nil { // the function has recovered
		return &f.results[n]
	}
	return &f.slots[f.returned[n]]
}

func (f *Frame) run() {
	if !f.execute() {
		f.returned = nil
		f.RunDefers()
	}
}

// execute reports whether the body returned. If not, the frame is unwinding.
func (f *Frame) execute() (returned bool) {
	defer func() {
		if !returned && !f.thread.overflowed {
			f.leave(recover())
		}
	}()
	for next := f.code.start; next != nil; {
		next = next(f)
	}
	return true
}

func (f *Frame) leave(recovered any) {
	f.UnlockMap()
	if recovered == nil { // runtime.Goexit
		f.RunDefers()
		return
	}
	f.caught(classify(recovered))
}

func (f *Frame) caught(value any) { f.unwinding = locate(value, f.Line()) }

func locate(caught any, at *token.Position) any {
	if p, ok := caught.(*Panic); ok && p.At == nil {
		p.At = at
	}
	return caught
}

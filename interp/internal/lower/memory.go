package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (k *link) allocate(t types.Type) reflect.Value { return reflect.New(k.types.Type(t)) }

func (f *function) alloc(i *ssa.Alloc) {
	if isMade(i) {
		return
	}
	for local, global := range f.unit.Hoisted {
		if local.Pos() == i.Pos() && local.Name() == i.Comment {
			f.operands[i] = f.symbol(f.globals[global])
			return
		}
	}
	t := f.types.Type(i.Type().Underlying().(*types.Pointer).Elem())
	if !i.Heap {
		f.out.Locals += min(t.Size(), run.MaxLocal)
	}
	result := f.value(i)
	f.operate([]operand{result}, nil, func(slot slotOf) run.Operation {
		out := slot(result)
		return func(frame *run.Frame) { *(*unsafe.Pointer)(frame.Address(out)) = rtype.New(t) }
	})
	f.keepResults(i)
}

// A place is a way to a variable. yaegi cannot take it, since reflect hands out no unexported field
// and does not say which index was out of range.
type place struct {
	uses  []operand
	build func(slot slotOf) locator
}

// A locator returns a variable's address, or panics as Go does.
type locator func(*run.Frame) unsafe.Pointer

// place returns the variable at an address.
func (f *function) place(address ssa.Value) place {
	if folded, ok := f.places[address]; ok {
		return folded
	}
	return through(f.value(address), 0)
}

// through returns the place at an offset from where a pointer points.
//
//go:noinline // the compiler inlines nothing into the closures of an inlined function
func through(pointer operand, offset uintptr) place {
	return place{[]operand{pointer}, func(slot slotOf) locator {
		at := slot(pointer)
		return func(frame *run.Frame) unsafe.Pointer { return unsafe.Add(pointerAt(frame.Address(at)), offset) }
	}}
}

// inside returns the place of an operand's own value.
func inside(o operand) place {
	return place{[]operand{o}, func(slot slotOf) locator {
		at := slot(o)
		return func(frame *run.Frame) unsafe.Pointer { return frame.Address(at) }
	}}
}

func pointerAt(address unsafe.Pointer) unsafe.Pointer {
	pointer := *(*unsafe.Pointer)(address)
	if pointer == nil {
		panic(run.ErrNil)
	}
	return pointer
}

// setPlace says where an address points. It is computed only if something needs it as a pointer.
func (f *function) setPlace(address ssa.Value, p place) {
	if f.foldable(address) {
		f.places[address] = p
		return
	}
	result := f.value(address)
	f.operate([]operand{result}, p.uses, func(slot slotOf) run.Operation {
		locate, out := p.build(slot), slot(result)
		return func(frame *run.Frame) { *(*unsafe.Pointer)(frame.Address(out)) = locate(frame) }
	})
}

// foldable reports whether the address is only read through, written through or offset, and first
// by the next instruction, so that its faults come no later than they should.
func (f *function) foldable(address ssa.Value) bool {
	uses := *address.Referrers()
	return slices.Contains(uses, f.following[0]) && !slices.ContainsFunc(uses, func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.UnOp:
			return use.Op != token.MUL
		case *ssa.Store:
			return use.Val == address
		case *ssa.FieldAddr, *ssa.IndexAddr:
			return false
		}
		return true
	})
}

func (f *function) load(i *ssa.UnOp) {
	from := f.place(i.X) // first, since a compiled variable's type may be known only from the variable
	f.read(f.value(i), from)
}

// read loads a result from a place.
//
//go:noinline // as for through
func (f *function) read(result operand, from place) {
	f.operate([]operand{result}, from.uses, func(slot slotOf) run.Operation {
		locate, out, move := from.build(slot), slot(result), rtype.MoverOf(result.typ)
		if isWord(result.typ) {
			return func(frame *run.Frame) { *(*uint64)(frame.Address(out)) = *(*uint64)(locate(frame)) }
		}
		return func(frame *run.Frame) { move(frame.Address(out), locate(frame)) }
	})
}

func (f *function) store(i *ssa.Store) {
	if field, ok := i.Addr.(*ssa.FieldAddr); ok && f.types.Type(field.X.Type()).Elem().Field(field.Field).Name == "_" {
		return // a literal may give a blank field a value, which Go drops
	}
	to, value := f.place(i.Addr), f.value(i.Val)
	f.operate(nil, append([]operand{value}, to.uses...), func(slot slotOf) run.Operation {
		locate, in, move := to.build(slot), slot(value), rtype.MoverOf(value.typ)
		if isWord(value.typ) {
			return func(frame *run.Frame) { *(*uint64)(locate(frame)) = *(*uint64)(frame.Address(in)) }
		}
		return func(frame *run.Frame) { move(locate(frame), frame.Address(in)) }
	})
}

// isWord picks out int, float64 and the like, which are worth moving without a call.
func isWord(t reflect.Type) bool { return t.Size() == 8 && t.Align() == 8 && !rtype.HasPointers(t) }

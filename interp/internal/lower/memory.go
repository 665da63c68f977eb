package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// maxBytes bounds one Go value. The runtime ends the process when the system refuses it memory.
const maxBytes = 1 << 34

func (k *link) allocate(t types.Type) reflect.Value { return reflect.New(k.sized(t)) }

func (k *link) sized(t types.Type) reflect.Type {
	sized := k.types.Type(t)
	if sized.Size() > maxBytes {
		refuse(fmt.Sprintf("a variable of %d bytes", sized.Size()), "use an array of package xp")
	}
	return sized
}

func (f *function) alloc(i *ssa.Alloc) {
	for local, global := range f.unit.Hoisted {
		if local.Pos() == i.Pos() && local.Name() == i.Comment {
			f.operands[i] = f.symbol(f.globals[global])
			return
		}
	}
	t := f.sized(i.Type().Underlying().(*types.Pointer).Elem())
	if f.retains(i) {
		f.compute(i, func([]reflect.Value) reflect.Value { return reflect.New(t) })
	} else {
		f.assign(f.value(i), "new(%s)", f.typeName(t))
	}
	f.keepResults(i)
}

// place returns the variable at an address, as an expression that can be assigned to.
func (f *function) place(address ssa.Value) string {
	if place, ok := f.places[address]; ok {
		return place
	}
	return "(*" + f.value(address).text + ")"
}

// setPlace says where an address points. It is computed only if something needs it as a pointer.
func (f *function) setPlace(address ssa.Value, place string) {
	if f.foldable(address) {
		f.places[address] = place
		return
	}
	f.markIfNil(address)
	f.assign(f.value(address), "&%s", place)
}

// foldable reports whether the address is only read through, written through or offset, in its block.
func (f *function) foldable(address ssa.Value) bool {
	uses := *address.Referrers()
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use ssa.Instruction) bool {
		if use.Block() != address.(ssa.Instruction).Block() {
			return true
		}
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

// markIfNil marks the line, unless the address is known to be valid.
func (f *function) markIfNil(address ssa.Value) {
	switch address := address.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FreeVar:
	case *ssa.FieldAddr:
		f.markIfNil(address.X)
	case *ssa.IndexAddr:
		if _, slice := address.X.Type().Underlying().(*types.Slice); !slice {
			f.markIfNil(address.X)
		}
	default:
		f.mark()
	}
}

func (f *function) load(i *ssa.UnOp) {
	f.markIfNil(i.X)
	if f.retains(i.X) {
		f.compute(i, func(in []reflect.Value) reflect.Value { return pointee(in[0]) }, f.value(i.X))
		return
	}
	place := f.place(i.X) // first, since a compiled variable's type may be known only from the variable
	f.assign(f.value(i), "%s", place)
}

func (f *function) store(i *ssa.Store) {
	if field, ok := i.Addr.(*ssa.FieldAddr); ok && f.types.Type(field.X.Type()).Elem().Field(field.Field).Name == "_" {
		return // a literal may give a blank field a value, which Go drops
	}
	f.markIfNil(i.Addr)
	if f.retains(i.Addr) {
		f.perform(func(in []reflect.Value) { pointee(in[0]).Set(in[1]) }, f.value(i.Addr), f.value(i.Val))
		return
	}
	f.emit("%s = %s", f.place(i.Addr), f.value(i.Val))
}

func pointee(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		panic(run.ErrNil)
	}
	return pointer.Elem()
}

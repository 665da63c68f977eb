package lower

import (
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) field(i *ssa.Field) {
	x := f.value(i.X)
	f.read(f.value(i), inside(x).plus(x.typ.Field(i.Field).Offset))
}

func (f *function) fieldAddress(i *ssa.FieldAddr) {
	offset := f.types.Type(i.X.Type()).Elem().Field(i.Field).Offset
	if outer, folded := f.places[i.X]; folded {
		f.setPlace(i, outer.plus(offset))
	} else {
		f.setPlace(i, through(f.value(i.X), offset))
	}
}

func (p place) plus(offset uintptr) place {
	if offset == 0 {
		return p
	}
	return place{p.uses, func(slot slotOf) locator {
		locate := p.build(slot)
		return func(frame *run.Frame) unsafe.Pointer { return unsafe.Add(locate(frame), offset) }
	}}
}

package lower

import (
	"fmt"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// index reads from a string or from an array value.
func (f *function) index(i *ssa.Index) {
	x := f.variable(i.X)
	f.assign(f.value(i), "%s[%s]", x, f.checkedIndex(x, i.Index))
}

func (f *function) indexAddress(i *ssa.IndexAddr) {
	var x operand
	if t := f.types.Type(i.X.Type()); t.Kind() == reflect.Pointer {
		x = operand{typ: t.Elem()}
	} else {
		x = f.variable(i.X)
	}
	index := f.checkedIndex(x, i.Index)
	switch {
	case f.retains(i):
		f.markIfNil(i)
		f.compute(i, func(in []reflect.Value) reflect.Value {
			return reflect.Indirect(in[0]).Index(integer(in[1])).Addr()
		}, f.pointer(i.X), index)
	case x.text == "":
		f.setPlace(i, fmt.Sprintf("%s[%s]", f.place(i.X), index))
	default:
		f.setPlace(i, fmt.Sprintf("%s[%s]", x, index))
	}
}

// checkedIndex returns an index that is within x. reflect's own check would not say the values at fault.
func (f *function) checkedIndex(x operand, v ssa.Value) operand {
	length := operand{"len(" + x.text + ")", intType}
	if x.typ.Kind() == reflect.Array {
		if c, ok := v.(*ssa.Const); ok && c.Int64() >= 0 && c.Int64() < int64(x.typ.Len()) {
			return f.value(v)
		}
		length = f.symbol(reflect.ValueOf(x.typ.Len()))
	}
	given := f.variable(v)
	index := given
	if given.typ != intType {
		index = f.newRegister(intType)
		f.assign(index, "%s(%s)", f.typeName(intType), given)
	}
	f.failIf(fmt.Sprintf("%s < 0 || %[1]s >= %s", index, length), outOfRange, given, length)
	return index
}

func outOfRange(in []reflect.Value) run.Fault {
	if in[0].CanInt() && in[0].Int() < 0 {
		return run.Faultf("index out of range [%d]", in[0].Int())
	}
	return run.Faultf("index out of range [%d] with length %d", uint64(integer(in[0])), in[1].Int())
}

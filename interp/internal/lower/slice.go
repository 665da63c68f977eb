package lower

import (
	"fmt"
	"reflect"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) makeSlice(i *ssa.MakeSlice) {
	f.mark()
	t := f.types.Type(i.Type())
	f.compute(i, func(in []reflect.Value) reflect.Value {
		length, capacity := integer(in[0]), integer(in[1])
		if length < 0 || tooLarge(t, length) {
			panic(run.Faultf("makeslice: len out of range"))
		}
		if capacity < length || tooLarge(t, capacity) {
			panic(run.Faultf("makeslice: cap out of range"))
		}
		return reflect.MakeSlice(t, length, capacity)
	}, f.value(i.Len), f.value(i.Cap))
}

func tooLarge(container reflect.Type, count int) bool {
	size := container.Elem().Size()
	return size > 0 && uintptr(count) > maxBytes/size
}

func (f *function) slice(i *ssa.Slice) {
	f.markIfNil(i.X)
	args := f.values(i.X)
	var given [3]bool
	for n, bound := range []ssa.Value{i.Low, i.High, i.Max} {
		if given[n] = bound != nil; given[n] {
			args = append(args, f.value(bound))
		}
	}
	t := f.types.Type(i.Type())
	f.compute(i, func(in []reflect.Value) reflect.Value {
		x, rest := in[0], in[1:]
		if x.Kind() == reflect.Pointer {
			x = pointee(x)
		}
		bounds := [3]int{0, x.Len(), x.Len()}
		if x.Kind() == reflect.Slice {
			bounds[2] = x.Cap()
		}
		limit := bounds[2]
		for n := range bounds {
			if given[n] {
				bounds[n], rest = integer(rest[0]), rest[1:]
			}
		}
		if given[2] {
			checkBounds(x, limit, bounds[:], []string{"[::%s]", "[:%s:%s]", "[%s:%s:]"})
			return x.Slice3(bounds[0], bounds[1], bounds[2]).Convert(t)
		}
		checkBounds(x, limit, bounds[:2], []string{"[:%s]", "[%s:%s]"})
		return x.Slice(bounds[0], bounds[1]).Convert(t)
	}, args...)
}

// checkBounds tests from the last bound to the first, and words a fault as the runtime does.
func checkBounds(x reflect.Value, limit int, bounds []int, forms []string) {
	for n, form := range forms {
		bound := bounds[len(bounds)-1-n]
		if bound >= 0 && bound <= limit {
			limit = bound
			continue
		}
		var text string
		switch {
		case n > 0 && bound < 0:
			text = fmt.Sprintf(form, strconv.Itoa(bound), "")
		case n > 0:
			text = fmt.Sprintf(form, strconv.Itoa(bound), strconv.Itoa(limit))
		case bound < 0:
			text = fmt.Sprintf(form, strconv.Itoa(bound))
		case x.Kind() == reflect.Slice:
			text = fmt.Sprintf(form+" with capacity %d", strconv.Itoa(bound), limit)
		default:
			text = fmt.Sprintf(form+" with length %d", strconv.Itoa(bound), limit)
		}
		panic(run.Faultf("slice bounds out of range %s", text))
	}
}

func (f *function) sliceToArrayPointer(i *ssa.SliceToArrayPointer) {
	f.mark()
	t := f.types.Type(i.Type())
	f.compute(i, func(in []reflect.Value) reflect.Value {
		if have, want := in[0].Len(), t.Elem().Len(); have < want {
			panic(run.Faultf("cannot convert slice with length %d to array or pointer to array with length %d", have, want))
		}
		return in[0].Convert(t)
	}, f.value(i.X))
}

package lower

import (
	"fmt"
	"go/types"
	"reflect"
	"strconv"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/mirror"
	"github.com/xrepl-go/xrepl/interp/internal/room"
	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) makeSlice(i *ssa.MakeSlice) { f.makeSliceOf(i, f.value(i.Len), f.value(i.Cap)) }

// isMade reports whether go/ssa has turned a make with a constant capacity into this array and a slice
// of it, which would have other faults.
func isMade(v ssa.Value) bool {
	array, ok := v.(*ssa.Alloc)
	// A variable that the user has named so does not share its position with a use.
	return ok && array.Comment == "makeslice" && len(*array.Referrers()) == 1 && (*array.Referrers())[0].Pos() == array.Pos()
}

func (f *function) makeSliceOf(i ssa.Value, length, capacity operand) {
	t := f.types.Type(i.Type())
	f.compute(i, func(in []reflect.Value) reflect.Value {
		length, capacity := integer(in[0]), integer(in[1])
		if length < 0 || tooLarge(t, length) {
			panic(run.Faultf("makeslice: len out of range"))
		}
		if capacity < length || tooLarge(t, capacity) {
			panic(run.Faultf("makeslice: cap out of range"))
		}
		needRoom(t.Elem().Size(), capacity)
		return reflect.MakeSlice(t, length, capacity)
	}, length, capacity)
}

func tooLarge(container reflect.Type, count int) bool {
	size := container.Elem().Size()
	return size > 0 && uintptr(count) > mirror.MaxBytes/size
}

// needRoom panics unless the heap can take so many more elements.
func needRoom(size uintptr, count int) {
	if err := room.For(float64(size) * float64(count)); err != nil {
		panic(run.Faultf("%v", err))
	}
}

// sliceHeader is how a slice lies in memory. A string is its first two fields.
type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}

// headerAt returns as a slice the value at an address: a slice, a string, or a pointer to an array of the given length.
func headerAt(address unsafe.Pointer, kind reflect.Kind, length int) sliceHeader {
	switch kind {
	case reflect.Slice:
		return *(*sliceHeader)(address)
	case reflect.String:
		text := *(*string)(address)
		return sliceHeader{unsafe.Pointer(unsafe.StringData(text)), len(text), len(text)}
	}
	return sliceHeader{pointerAt(address), length, length}
}

func (f *function) slice(i *ssa.Slice) {
	if isMade(i.X) {
		capacity := i.X.Type().(*types.Pointer).Elem().(*types.Array).Len()
		f.makeSliceOf(i, f.value(i.High), f.symbol(reflect.ValueOf(int(capacity))))
		return
	}
	x, result := f.value(i.X), f.value(i)
	uses := []operand{x}
	var given, unsigned [3]bool
	for n, bound := range []ssa.Value{i.Low, i.High, i.Max} {
		if given[n] = bound != nil; given[n] {
			unsigned[n] = isUnsigned(f.value(bound).typ)
			uses = append(uses, f.asInt(bound))
		}
	}
	kind, length, size := x.typ.Kind(), 0, uintptr(1)
	if kind == reflect.Pointer {
		length = x.typ.Elem().Len()
	}
	if kind != reflect.String {
		size = result.typ.Elem().Size()
	}
	f.operate([]operand{result}, uses, func(slot slotOf) run.Operation {
		in, out := slot.all(uses), slot(result)
		return func(frame *run.Frame) {
			s := headerAt(frame.Address(in[0]), kind, length)
			bounds, rest := [3]int{0, s.length, s.capacity}, in[1:]
			for n := range bounds {
				if given[n] {
					bounds[n], rest = *(*int)(frame.Address(rest[0])), rest[1:]
				}
			}
			if bounds[0] < 0 || bounds[0] > bounds[1] || bounds[1] > bounds[2] || bounds[2] > s.capacity {
				panic(outOfBounds(bounds, unsigned, given[2], kind, s.capacity))
			}
			if bounds[2] > bounds[0] { // or else the address might be that of the next object
				s.data = unsafe.Add(s.data, uintptr(bounds[0])*size)
			}
			if kind == reflect.String {
				*(*string)(frame.Address(out)) = unsafe.String((*byte)(s.data), bounds[1]-bounds[0])
			} else {
				*(*sliceHeader)(frame.Address(out)) = sliceHeader{s.data, bounds[1] - bounds[0], bounds[2] - bounds[0]}
			}
		}
	})
}

// outOfBounds finds the last bound at fault, and words the fault as the runtime does.
func outOfBounds(bounds [3]int, unsigned [3]bool, hasMax bool, kind reflect.Kind, limit int) run.Fault {
	forms := []string{"[%s:%s]", "[:%s]"}
	if hasMax {
		forms = []string{"[%s:%s:]", "[:%s:%s]", "[::%s]"}
	}
	n := len(forms) - 1
	for ; bounds[n] >= 0 && bounds[n] <= limit; n-- {
		limit = bounds[n]
	}
	bound, measure := strconv.Itoa(bounds[n]), "length"
	if unsigned[n] {
		bound = strconv.FormatUint(uint64(bounds[n]), 10)
	}
	if kind == reflect.Slice {
		measure = "capacity"
	}
	var text string
	switch negative, last := bound[0] == '-', n == len(forms)-1; {
	case negative && last:
		text = fmt.Sprintf(forms[n], bound)
	case negative:
		text = fmt.Sprintf(forms[n], bound, "")
	case last:
		text = fmt.Sprintf(forms[n]+" with %s %d", bound, measure, limit)
	default:
		text = fmt.Sprintf(forms[n], bound, strconv.Itoa(limit))
	}
	return run.Faultf("slice bounds out of range %s", text)
}

// appendTo does without package reflect when there is one element, and room for it.
func (f *function) appendTo(i *ssa.Call) {
	call, args := f.prepare(&i.Call)
	result := f.value(i)
	f.operate([]operand{result}, args, func(slot slotOf) run.Operation {
		in, out := slot.all(args), []int{slot(result)}
		kind, size, move := args[1].typ.Kind(), result.typ.Elem().Size(), rtype.MoverOf(result.typ.Elem())
		return func(frame *run.Frame) {
			s, more := *(*sliceHeader)(frame.Address(in[0])), headerAt(frame.Address(in[1]), kind, 0)
			if more.length != 1 || s.length == s.capacity {
				frame.Apply(call, in, out)
				return
			}
			move(unsafe.Add(s.data, uintptr(s.length)*size), more.data)
			s.length++
			*(*sliceHeader)(frame.Address(out[0])) = s
		}
	})
}

func (f *function) concatenate(i *ssa.BinOp) {
	uses, result := f.values(i.X, i.Y), f.value(i)
	f.operate([]operand{result}, uses, func(slot slotOf) run.Operation {
		in, out := slot.all(uses), slot(result)
		return func(frame *run.Frame) {
			x, y := *(*string)(frame.Address(in[0])), *(*string)(frame.Address(in[1]))
			needRoom(1, len(x)+len(y))
			*(*string)(frame.Address(out)) = x + y
		}
	})
}

func (f *function) sliceToArrayPointer(i *ssa.SliceToArrayPointer) {
	t := f.types.Type(i.Type())
	f.compute(i, func(in []reflect.Value) reflect.Value {
		if have, want := in[0].Len(), t.Elem().Len(); have < want {
			panic(run.Faultf("cannot convert slice with length %d to array or pointer to array with length %d", have, want))
		}
		return in[0].Convert(t)
	}, f.value(i.X))
}

package sugar

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/xarray"
)

// Word is an item of an index that has no operands. Its text is what Slice takes for it.
type Word string

const (
	None Word = "None" // a new axis, or a bound that was left out
	Dots Word = "..."  // all the axes that the other items leave
)

var whole = xarray.R(xarray.End, xarray.End)

// Span is start:stop:step.
func Span(start, stop, step any) xarray.Range {
	bound := func(given any, open int) int {
		if given == None {
			return open
		}
		position, _ := integer(given)
		return position
	}
	return xarray.Range{Start: bound(start, xarray.End), Stop: bound(stop, xarray.End), Step: bound(step, 1)}
}

// integer reads an index or a bound, and cuts one that no int holds down to one past any axis. A whole
// float passes, since a constant such as 1e3 arrives as one.
func integer(given any) (position int, exact bool) {
	if a, ok := given.(*xarray.Array); ok {
		if !isInteger(a) {
			fail("Slice", fmt.Errorf("a bound must be one integer, not an array of %v with shape %v", a.DType(), a.Shape()))
		}
		given = reflect.ValueOf(a.Values()).Index(0).Interface()
	}
	number, ok := call.Number(given)
	if !ok || !number.Type.IsInteger() && (number.Type != kernel.Float64 || number.Float64() != math.Trunc(number.Float64())) {
		fail("Slice", fmt.Errorf("%.40s (%T) is not an integer", fmt.Sprint(given), given))
	}
	switch value := number.Float64(); {
	case number.Type.IsInteger() && (value < 0) == (number.Int64() < 0):
		return int(number.Int64()), true
	case math.Abs(value) >= 1<<63:
		return int(math.Copysign(1<<62, value)), false
	}
	return int(number.Float64()), true
}

func pick(item any) int {
	position, exact := integer(item)
	if !exact {
		fail("Slice", fmt.Errorf("index %v is out of range", item))
	}
	return position
}

func isInteger(a *xarray.Array) bool { return dtypeOf(a).IsInteger() && a.NDim() == 0 }

func dtypeOf(index *xarray.Array) kernel.DType {
	if index == nil {
		fail("Slice", errors.New("an array in the index is nil"))
	}
	return kernel.DType(index.DType())
}

// selects reports whether an item is a mask or an index array.
func selects(item any) bool {
	switch item.(type) {
	case *xarray.Array:
		return true
	case nil, []xarray.Range:
		return false
	}
	kind := reflect.TypeOf(item).Kind()
	return kind == reflect.Slice || kind == reflect.Array
}

// maskOf returns a mask as an array, and nil for an index array.
func maskOf(item any) *xarray.Array {
	if a, ok := item.(*xarray.Array); ok {
		if dtypeOf(a) == kernel.Bool {
			return a
		}
		return nil
	}
	t := reflect.TypeOf(item)
	for depth := 0; depth <= kernel.MaxAxes && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array); depth++ {
		t = t.Elem()
	}
	if t.Kind() == reflect.Bool {
		return xarray.From(item)
	}
	return nil
}

// A selection is an index, taken apart into a view and at most one mask or index array for that view.
type selection struct {
	view  *xarray.Array
	index any           // for Take, along axis
	mask  *xarray.Array // for the view's first axes; the axis that it leaves belongs at axis
	axis  int
}

func choose(a *xarray.Array, items []any) selection {
	items, at := plain(items)
	if at < 0 {
		return selection{view: a.Slice(items...)}
	}
	s, covered := selection{view: a, mask: maskOf(items[at])}, 1
	if s.mask != nil {
		covered = s.mask.NDim()
	} else {
		s.index = items[at]
	}
	if len(items) == 1 {
		return s
	}
	s.view = a.Slice(slices.Concat(items[:at], slices.Repeat([]any{whole}, covered), items[at+1:])...)
	axis := axesOf(items[:at])
	if slices.Contains(items[:at], any(string(Dots))) {
		axis = s.view.NDim() - covered - axesOf(items[at+1:])
	}
	if !separated(items, at) {
		s.axis = axis
	}
	if s.mask != nil || s.axis != axis {
		s.view = toFront(s.view, axis, covered)
	}
	return s
}

// plain converts the items to what Slice takes. It leaves a mask or an index array as it is, and returns its place, or -1.
func plain(given []any) (items []any, at int) {
	several := slices.IndexFunc(given, selects) != lastIndexFunc(given, selects)
	at = -1
	for _, item := range given {
		switch value := item.(type) {
		case Word:
			items = append(items, string(value))
		case xarray.Range:
			items = append(items, value)
		case []xarray.Range:
			for _, r := range value {
				items = append(items, r)
			}
		default:
			if a, ok := item.(*xarray.Array); !selects(item) || ok && several && isInteger(a) {
				items = append(items, pick(item))
				continue
			}
			if at >= 0 {
				fail("Take", errors.New("two index arrays or masks in one index are not supported; for rows i and columns j write a[i][:, j], "+
					"and for the pairs (i, j) of a matrix with n columns, a.Reshape(-1)[i*n + j]"))
			}
			at, items = len(items), append(items, item)
		}
	}
	return items, at
}

func lastIndexFunc(items []any, match func(any) bool) int {
	for i, item := range slices.Backward(items) {
		if match(item) {
			return i
		}
	}
	return -1
}

func picks(item any) bool {
	_, ok := item.(int)
	return ok
}

// axesOf counts the axes that some items other than Dots give a view.
func axesOf(items []any) int { return len(slices.DeleteFunc(slices.Clone(items), picks)) }

// separated reports whether something other than integers stands between an integer and the item that
// selects. NumPy then puts the selected axes first.
func separated(items []any, at int) bool {
	first, last := slices.IndexFunc(items, picks), lastIndexFunc(items, picks)
	return first >= 0 && axesOf(items[min(first, at):max(last, at)+1]) > 1
}

// toFront returns a view in which count axes, from the given one on, come first.
func toFront(a *xarray.Array, axis, count int) *xarray.Array {
	if axis == 0 {
		return a
	}
	order := intmath.Counting(a.NDim())
	return a.Transpose(slices.Concat(order[axis:axis+count], order[:axis], order[axis+count:])...)
}

// Index is a[items]: a view, or a new array if an item is a mask or an index array. One element that
// integers alone pick is a new array too, since later writes do not change NumPy's scalar.
func Index(a *xarray.Array, items ...any) *xarray.Array {
	s := choose(a, items)
	if s.index == nil && s.mask == nil && s.view.NDim() == 0 && !slices.Contains(items, any(Dots)) {
		return s.view.AsType(s.view.DType())
	}
	return s.read()
}

func (s selection) read() *xarray.Array {
	switch {
	case s.index != nil:
		return s.view.Take(s.index, s.axis)
	case s.mask == nil:
		return s.view
	case s.axis == 0:
		return s.view.Filter(s.mask)
	}
	return toFront(s.view.Filter(s.mask), 1, s.axis)
}

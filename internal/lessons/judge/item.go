package judge

import (
	"fmt"
	"math"
	"math/cmplx"
	"reflect"
	"slices"
	"strings"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// An item is a judged name, or an element of a slice that has one. It outlives the devices.
type item struct {
	name      string
	form      string // "int32[4 5]", "a number"
	shape     []int
	values    reflect.Value // a slice, unless they are not compared
	tolerance float64       // as a part of the largest value

	layout string
	homes  []string // "a[0:5] on device 1"
	mode   xp.Mode
}

// tolerances allow for another order of rounding.
var tolerances = map[xp.DType]float64{
	xp.Float16: 1e-2, xp.BFloat16: 5e-2, xp.Float32: 1e-4, xp.Complex64: 1e-4, xp.Float64: 1e-9, xp.Complex128: 1e-9,
}

// describe appends the items of a value.
func (c *court) describe(items []item, name string, value reflect.Value) []item {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	it := item{name: name, form: "nil"}
	var values any
	switch kind := value.Kind(); {
	case !value.IsValid(), (kind == reflect.Pointer || kind == reflect.Func) && value.IsNil():
	case value.Type() == reflect.TypeFor[*xp.Array]():
		return append(items, c.describeArray(name, value.Interface().(*xp.Array)))
	case value.Type().Implements(reflect.TypeFor[error]()):
		it.form = "an error"
	case kind == reflect.Slice || kind == reflect.Array:
		items = append(items, item{name: name, form: fmt.Sprintf("a slice of length %d", value.Len())})
		for i := range value.Len() {
			items = c.describe(items, fmt.Sprintf("%s[%d]", name, i), value.Index(i))
		}
		return items
	case value.NumMethod() == 0 && (value.CanInt() || value.CanUint() || value.CanFloat() || value.CanComplex()):
		it.form, values = "a number", []any{value.Interface()}
		if value.CanFloat() || value.CanComplex() {
			it.tolerance = tolerances[xp.Float32] // it may have been read from such an array
		}
	default:
		it.form = "of type " + strings.ReplaceAll(value.Type().String(), "xarray.", "xp.")
		if kind != reflect.Func && kind != reflect.Pointer && kind != reflect.Chan {
			values = []string{fmt.Sprint(value.Interface())}
		}
	}
	if c.judges("values") {
		it.values = reflect.ValueOf(values)
	}
	return append(items, it)
}

func (c *court) describeArray(name string, a *xp.Array) item {
	it := item{name: name, form: "an array", shape: a.Shape(), layout: a.Layout().String(), mode: a.Mode(), tolerance: tolerances[a.DType()]}
	for _, block := range a.Blocks() {
		if home := fmt.Sprintf("device %d", block.Device); block.Bytes > 0 {
			it.homes = append(it.homes, fmt.Sprintf("%s[%s] on %s", name, block.Index, strings.Replace(home, "device -1", "the host", 1)))
		}
	}
	if c.judges("values") {
		if it.form = fmt.Sprintf("an array %v%v", a.DType(), a.Shape()); !c.dry {
			it.values = reflect.ValueOf(a.Values())
		}
	}
	return it
}

// compare returns the first fault. Lists of unequal length differ in a form before the shorter ends.
func compare(got, want []item, faultOf func(got, want item) string) string {
	for i := range min(len(got), len(want)) {
		if fault := faultOf(got[i], want[i]); fault != "" {
			return fault
		}
	}
	return ""
}

func (it item) valueFault(want item) string {
	if it.form != want.form {
		return fmt.Sprintf("%s is %s, but should be %s", it.name, it.form, strings.TrimPrefix(want.form, arrayPrefix(it.form)))
	}
	if !want.values.IsValid() {
		return ""
	}
	var largest float64
	for i := range want.values.Len() {
		if size := cmplx.Abs(number(want.values.Index(i))); size > largest && !math.IsInf(size, 0) {
			largest = size
		}
	}
	first, wrong := 0, 0
	for i := want.values.Len() - 1; i >= 0; i-- {
		g, w := it.values.Index(i), want.values.Index(i)
		near := want.tolerance > 0 && cmplx.Abs(number(g)-number(w)) <= want.tolerance*largest
		if !near && !g.Equal(w) && fmt.Sprint(g) != fmt.Sprint(w) { // a NaN prints as itself, and 3.0 as 3
			first, wrong = i, wrong+1
		}
	}
	if wrong == 0 {
		return ""
	}
	fault := fmt.Sprintf("%s%s is %v, but should be %v", it.name, index(first, it.shape), it.values.Index(first), want.values.Index(first))
	if want.values.Len() > 1 {
		fault += fmt.Sprintf(" (wrong: %d of %d)", wrong, want.values.Len())
	}
	return fault
}

// arrayPrefix returns the words that need not be said again after a form.
func arrayPrefix(form string) string {
	if strings.HasPrefix(form, "an array ") {
		return "an array "
	}
	return ""
}

func number(value reflect.Value) complex128 {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	switch {
	case value.CanComplex():
		return value.Complex()
	case value.CanConvert(reflect.TypeFor[float64]()):
		return complex(value.Convert(reflect.TypeFor[float64]()).Float(), 0)
	}
	return 0
}

// index returns "[1, 2]" for a position in row-major order, and nothing without an axis.
func index(position int, shape []int) string {
	if len(shape) == 0 {
		return ""
	}
	indices := make([]string, len(shape))
	for axis, length := range slices.Backward(shape) {
		indices[axis], position = fmt.Sprint(position%length), position/length
	}
	return "[" + strings.Join(indices, ", ") + "]"
}

func (it item) placeFault(want item) string {
	switch {
	case slices.Equal(slices.Sorted(slices.Values(it.homes)), slices.Sorted(slices.Values(want.homes))):
		if it.mode != want.mode {
			return fmt.Sprintf("%s is %s, and should be %s", it.name, modeText(it.mode), modeText(want.mode))
		}
		return ""
	case it.layout != want.layout:
		return fmt.Sprintf("%s has the layout %s, and should have %s", it.name, it.layout, want.layout)
	}
	for _, home := range want.homes {
		if !slices.Contains(it.homes, home) {
			return "there should be a block " + home
		}
	}
	return it.name + " has more blocks than it should"
}

func modeText(mode xp.Mode) string {
	if mode == xp.Replica {
		return "combined"
	}
	return "a partial " + mode.String()
}

package call

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// dtypes gives the dtype of each kind of Go number.
var dtypes = map[reflect.Kind]kernel.DType{
	reflect.Bool: kernel.Bool, reflect.Int: kernel.Int64, reflect.Uint: kernel.Uint64,
	reflect.Int8: kernel.Int8, reflect.Int16: kernel.Int16, reflect.Int32: kernel.Int32, reflect.Int64: kernel.Int64,
	reflect.Uint8: kernel.Uint8, reflect.Uint16: kernel.Uint16, reflect.Uint32: kernel.Uint32, reflect.Uint64: kernel.Uint64,
	reflect.Float32: kernel.Float32, reflect.Float64: kernel.Float64,
	reflect.Complex64: kernel.Complex64, reflect.Complex128: kernel.Complex128,
}

// Number returns a Go number or bool in its own dtype.
func Number(value any) (kernel.Scalar, bool) { return number(reflect.ValueOf(value)) }

func number(v reflect.Value) (kernel.Scalar, bool) {
	t, ok := dtypes[v.Kind()]
	switch {
	case !ok:
		return kernel.Scalar{}, false
	case v.CanInt():
		return kernel.Int(v.Int()).Cast(t), true
	case v.CanUint():
		return kernel.Uint(v.Uint()).Cast(t), true
	case v.CanFloat():
		return kernel.Float(v.Float()).Cast(t), true
	case v.CanComplex():
		return kernel.Complex(v.Complex()).Cast(t), true
	}
	return kernel.Boolean(v.Bool()), true
}

// Values is a Go number or a slice of any depth, flat in row-major order.
type Values struct {
	DType kernel.DType
	Shape []int
	Data  []byte // may be the user's own memory
}

// flatten reads a Go number, or slices or Go arrays of them. It refuses nested ones of more than limit bytes, since it copies those.
func flatten(value any, limit int64) (Values, error) {
	v := reflect.ValueOf(value)
	shape, t, uniform, err := outline(v)
	if err != nil {
		return Values{}, err
	}
	if !uniform {
		t = kernel.Complex128 // the most that the elements can need
	}
	if bytes := int64(plan.Size(shape) * t.Size()); bytes > limit && len(shape) > 1 {
		return Values{}, fmt.Errorf("out of memory on host: the values of shape %v are more than its limit", shape)
	}
	f := flattener{shape: shape, uniform: uniform}
	if err := f.walk(v, nil); err != nil {
		return Values{}, err
	}
	if uniform {
		return Values{t, shape, f.data}, nil
	}
	return f.mixed(), nil
}

// outline finds the shape from the first element at each depth, and the dtype if Go's types give it.
func outline(v reflect.Value) (shape []int, t kernel.DType, uniform bool, err error) {
	shape, uniform = []int{}, true
	if !v.IsValid() {
		return nil, 0, false, errors.New("nil is not a number or a slice of numbers")
	}
	for typ := v.Type(); len(shape) <= kernel.MaxAxes; {
		switch typ.Kind() {
		case reflect.Interface:
			uniform = false
			if !v.IsValid() || v.IsNil() {
				return shape, 0, false, plan.CheckShape(shape)
			}
			v = v.Elem()
			typ = v.Type()
		case reflect.Slice, reflect.Array:
			typ = typ.Elem()
			if v.IsValid() && v.Len() > 0 {
				shape, v = append(shape, v.Len()), v.Index(0)
			} else {
				shape, v = append(shape, 0), reflect.Value{}
			}
		default:
			t, ok := dtypes[typ.Kind()]
			if !ok {
				return nil, 0, false, fmt.Errorf("%v is not a number or a slice of numbers", typ)
			}
			return shape, t, uniform, plan.CheckShape(shape)
		}
	}
	return nil, 0, false, fmt.Errorf("the slices are nested deeper than the limit of %d axes", kernel.MaxAxes)
}

// flattener collects the numbers in nested slices. They are uniform if Go's types say that all have one dtype.
type flattener struct {
	shape   []int
	uniform bool
	data    []byte          // if uniform
	scalars []kernel.Scalar // if not
}

// walk appends the part of the values at an index.
func (f *flattener) walk(v reflect.Value, index []int) error {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if len(index) == len(f.shape) {
		return f.add(v, index)
	}
	if v.Kind() != reflect.Slice && v.Kind() != reflect.Array {
		return fmt.Errorf("the values are ragged: the one at %v is not a slice, as the first is", index)
	}
	if want := f.shape[len(index)]; v.Len() != want {
		return fmt.Errorf("the values are ragged: the slice at %v has length %d, and the first has %d", index, v.Len(), want)
	}
	if f.uniform && v.Kind() == reflect.Slice && len(index) == len(f.shape)-1 {
		row := unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))
		if len(index) == 0 {
			f.data = row
		} else {
			f.data = append(slices.Grow(f.data, plan.Size(f.shape[:len(index)])*len(row)-len(f.data)), row...)
		}
		return nil
	}
	for i := range v.Len() {
		if err := f.walk(v.Index(i), append(index, i)); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) add(v reflect.Value, index []int) error {
	s, ok := number(v)
	if !ok {
		return fmt.Errorf("the value at %v is not a number, as the first is", index)
	}
	if !f.uniform {
		f.scalars = append(f.scalars, s)
		return nil
	}
	f.data = append(f.data, make([]byte, s.Type.Size())...)
	s.Put(f.data, len(f.data)/s.Type.Size()-1)
	return nil
}

// mixed returns numbers of several types in the dtype that they promote to.
func (f *flattener) mixed() Values {
	t := kernel.Bool
	if len(f.scalars) == 0 {
		t = kernel.Float64
	}
	for _, s := range f.scalars {
		t = kernel.Promote(t, s.Type)
	}
	data := make([]byte, len(f.scalars)*t.Size())
	for i, s := range f.scalars {
		s.Cast(t).Put(data, i)
	}
	return Values{t, f.shape, data}
}

// CheckFit refuses values that would change by more than their last digits as dtype t.
func (v Values) CheckFit(t kernel.DType) error {
	if err := engine.CheckCast(v.DType, t); err != nil || !t.IsInteger() || kernel.Promote(v.DType, t) == t {
		return err
	}
	for i := range plan.Size(v.Shape) {
		if _, err := engine.Convert(kernel.ScalarAt(v.Data, v.DType, i), t); err != nil {
			return err
		}
	}
	return nil
}

package values

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
)

// Known is what the numbers of a Namer stand for. It may have gaps.
type Known struct {
	Types  map[int]reflect.Type
	Funcs  map[int]reflect.Value
	Arrays []*engine.Array
}

var errMalformed = errors.New("its values do not fit their types")

type decoder struct {
	Known
	data      []byte
	unclaimed int // of the bytes, by the stretches and maps that have been announced
	stretches []stretch
	maps      []reflect.Value
	errors    []error
	depth     int
}

// Decode gives addressable variables, which must be zero, the values that Encode has written. The data may be anything:
// it can claim no more memory than its own size accounts for, and no pointer can leave its stretch.
func Decode(data []byte, variables []reflect.Value, known Known) (err error) {
	defer catch(&err)
	d := &decoder{Known: known, data: data, unclaimed: len(data)}
	for _, v := range variables {
		d.stretches = append(d.stretches, variableStretch(v))
	}
	for range d.below(len(data)) {
		t := d.typ()
		count := d.below(math.MaxInt)
		d.stretches = append(d.stretches, stretchOf(d.allocate(t, count).UnsafePointer(), t, count))
	}
	var counts []int
	for range d.below(len(data)) {
		t := d.typ()
		require(t.Kind() == reflect.Map)
		d.maps, counts = append(d.maps, reflect.MakeMap(t)), append(counts, d.below(len(data)+2))
	}
	for _, s := range d.stretches {
		d.stretch(s)
	}
	for i, m := range d.maps {
		d.fill(m, counts[i])
	}
	require(len(d.data) == 0)
	return nil
}

func require(ok bool) {
	if !ok {
		fail(errMalformed)
	}
}

// below reads a number, which must be less than a limit.
func (d *decoder) below(limit int) int {
	n, size := binary.Uvarint(d.data)
	require(size > 0 && n < uint64(limit))
	d.data = d.data[size:]
	return int(n)
}

func (d *decoder) take(size int) (taken []byte) {
	require(size <= len(d.data))
	taken, d.data = d.data[:size], d.data[size:]
	return taken
}

func (d *decoder) text() string { return string(d.take(d.below(math.MaxInt))) }

func (d *decoder) typ() reflect.Type {
	t := d.Types[d.below(math.MaxInt)]
	require(t != nil)
	return t
}

// allocate returns a slice for values that are yet to be read.
func (d *decoder) allocate(t reflect.Type, count int) reflect.Value {
	if each := leastBytes(t); each > 0 {
		require(count <= d.unclaimed/each)
		d.unclaimed -= count * each
	}
	return reflect.MakeSlice(reflect.SliceOf(t), count, count)
}

// leastBytes returns the fewest that a value takes in the data.
func leastBytes(t reflect.Type) (least int) {
	switch s := stretchOf(nil, t, 1); {
	case s.size() == 0 || isNumeric(s.element):
		return int(s.size())
	case isOwnStruct(s.element):
		for _, field := range fieldsOf(s.element) {
			least += s.count * leastBytes(field.Type)
		}
		return least
	default:
		return s.count
	}
}

func (d *decoder) fill(m reflect.Value, count int) {
	t := m.Type()
	keys, values := d.allocate(t.Key(), count), d.allocate(t.Elem(), count)
	d.stretch(stretchOf(keys.UnsafePointer(), t.Key(), count))
	d.stretch(stretchOf(values.UnsafePointer(), t.Elem(), count))
	defer func() { require(recover() == nil) }() // an interface in a key may hold what cannot be hashed
	for i := range count {
		m.SetMapIndex(keys.Index(i), values.Index(i))
	}
}

func (d *decoder) stretch(s stretch) {
	switch {
	case s.size() == 0:
	case isNumeric(s.element):
		data := d.take(int(s.size()))
		require(s.element.Kind() != reflect.Bool || slices.Max(data) <= 1)
		copy(s.bytes(), data)
	default:
		for i := range s.count {
			d.value(s.from(i))
		}
	}
}

// value reads the first element of a stretch.
func (d *decoder) value(s stretch) {
	switch t := s.element; {
	case t.Kind() == reflect.String:
		*(*string)(s.address) = d.text()
	case isOwnStruct(t):
		for _, field := range fieldsOf(t) {
			d.stretch(s.field(field))
		}
	default:
		if n := d.below(math.MaxInt); n != isNil {
			d.nonzero(s, n)
		}
	}
}

// nonzero reads the rest of a value that starts with the number n.
func (d *decoder) nonzero(s stretch, n int) {
	v, t := s.first(), s.element
	switch row, known := library[t]; {
	case known:
		fail(row.load(s.address, d.text()))
	case t == arrayType:
		require(n <= len(d.Arrays))
		*(**engine.Array)(s.address) = d.Arrays[n-1]
	case t.Kind() == reflect.Struct:
		for range n {
			d.stretch(s.field(fieldNamed(t, d.text())))
		}
	case t.Kind() == reflect.Pointer:
		d.pointer(v, n)
	case t.Kind() == reflect.Slice:
		d.slice(v, n)
	case t.Kind() == reflect.Map:
		require(n <= len(d.maps))
		set(v, d.maps[n-1])
	case t.Kind() == reflect.Func:
		set(v, d.Funcs[n-1])
	default:
		require(t.Kind() == reflect.Interface)
		set(v, d.dynamic(n))
	}
}

func set(variable, value reflect.Value) {
	require(value.IsValid() && value.Type().ConvertibleTo(variable.Type()))
	variable.Set(value.Convert(variable.Type()))
}

func fieldNamed(t reflect.Type, name string) reflect.StructField {
	for _, field := range fieldsOf(t) {
		if field.Name == name && isStored(t, field) {
			return field
		}
	}
	panic(failure{fmt.Errorf("%v has no field %.40q", t, name)})
}

// place follows the way into a stretch. It returns what lies from there on, and how many values of a type that is.
func (d *decoder) place(n int, t reflect.Type) (s stretch, room int) {
	require(n-firstStretch < len(d.stretches) && t.Size() > 0)
	for s = d.stretches[n-firstStretch]; ; {
		s = s.from(d.below(s.count))
		name := d.text()
		if name == "" {
			break
		}
		s = s.field(fieldNamed(s.element, name))
	}
	wanted := stretchOf(nil, t, 1)
	require(alike(s.element, wanted.element))
	return s, s.count / wanted.count
}

func (d *decoder) pointer(v reflect.Value, n int) {
	t := v.Type().Elem()
	if n == isEmpty {
		require(t.Size() == 0)
		set(v, reflect.New(t))
		return
	}
	s, room := d.place(n, t)
	require(room > 0)
	set(v, reflect.NewAt(t, s.address))
}

func (d *decoder) slice(v reflect.Value, n int) {
	t := v.Type().Elem()
	if n == isEmpty {
		length, capacity := d.below(math.MaxInt), d.below(math.MaxInt)
		require(length <= capacity && (capacity == 0 || t.Size() == 0))
		v.Set(reflect.MakeSlice(v.Type(), length, capacity))
		return
	}
	s, room := d.place(n, t)
	length, capacity := d.below(room+1), d.below(room+1)
	require(length <= capacity)
	set(v, reflect.SliceAt(t, s.address, capacity).Slice(0, length))
}

// dynamic reads what an interface holds.
func (d *decoder) dynamic(n int) reflect.Value {
	d.depth++
	defer func() { d.depth-- }()
	require(d.depth <= maxDepth && n <= holdsError)
	if n == holdsError {
		return reflect.ValueOf(d.error())
	}
	t := d.typ()
	require(leastBytes(t) <= len(d.data))
	v := reflect.New(t).Elem()
	d.stretch(variableStretch(v))
	return v
}

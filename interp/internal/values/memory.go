package values

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"sort"
	"unsafe"
)

// maxDepth bounds the interfaces that lie directly within each other.
const maxDepth = 10_000

// ErrChanged is the failure of an Encode that meets a value which was not there when it began.
var ErrChanged = errors.New("a goroutine changed a variable meanwhile; let it end, and try again")

// A stretch is values that follow each other in memory. A Go array counts as its elements, so element is never one.
type stretch struct {
	address  unsafe.Pointer
	element  reflect.Type
	count    int
	variable int // one more than the number of the variable that it is, or zero
}

func stretchOf(address unsafe.Pointer, t reflect.Type, count int) stretch {
	for t.Kind() == reflect.Array {
		t, count = t.Elem(), count*t.Len()
	}
	return stretch{address: address, element: t, count: count}
}

func variableStretch(v reflect.Value) stretch {
	return stretchOf(v.Addr().UnsafePointer(), v.Type(), 1)
}

func (s stretch) size() uintptr  { return uintptr(s.count) * s.element.Size() }
func (s stretch) start() uintptr { return uintptr(s.address) }
func (s stretch) end() uintptr   { return s.start() + s.size() }

// from returns the stretch without its first elements.
func (s stretch) from(index int) stretch {
	return stretch{address: unsafe.Add(s.address, uintptr(index)*s.element.Size()), element: s.element, count: s.count - index}
}

// field returns a field of the first element.
func (s stretch) field(f reflect.StructField) stretch {
	if f.Type.Size() == 0 {
		return stretchOf(s.address, f.Type, 1) // its own address may lie past the end
	}
	return stretchOf(unsafe.Add(s.address, f.Offset), f.Type, 1)
}

// first returns the first element, which can be read and set though it be a private field.
func (s stretch) first() reflect.Value { return reflect.NewAt(s.element, s.address).Elem() }

func (s stretch) bytes() []byte { return unsafe.Slice((*byte)(s.address), s.size()) }

// alike reports whether pointers to the two types convert to each other.
func alike(a, b reflect.Type) bool {
	return a == b || a.Kind() == b.Kind() && reflect.PointerTo(a).ConvertibleTo(reflect.PointerTo(b))
}

func isNumeric(t reflect.Type) bool { return t.Kind() <= reflect.Complex128 }

// nesting counts the structs that lie directly within each other in a type.
func nesting(t reflect.Type) (depth int) {
	if t = stretchOf(nil, t, 1).element; t.Kind() != reflect.Struct {
		return 0
	}
	for _, field := range fieldsOf(t) {
		depth = max(depth, nesting(field.Type))
	}
	return depth + 1
}

// merge returns disjoint stretches that cover the given ones, in the order of their addresses. In Go two can overlap
// only if one lies within the other, or both are parts of one array.
func merge(all []stretch) (merged []stretch) {
	slices.SortFunc(all, func(a, b stretch) int {
		if order := cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(b.end(), a.end()), b.variable-a.variable); order != 0 {
			return order
		}
		return nesting(b.element) - nesting(a.element)
	})
	for _, s := range all {
		if len(merged) == 0 || s.start() >= merged[len(merged)-1].end() {
			merged = append(merged, s)
		} else if last := &merged[len(merged)-1]; s.end() > last.end() {
			last.count = int((s.end() - last.start()) / last.element.Size())
		}
	}
	return merged
}

// holder returns which of the merged stretches has another.
func holder(merged []stretch, s stretch) int {
	i := sort.Search(len(merged), func(i int) bool { return merged[i].end() > s.start() })
	if i == len(merged) || merged[i].start() > s.start() || merged[i].end() < s.end() {
		fail(ErrChanged)
	}
	return i
}

// A failure is the panic that takes an error up to Check, Encode or Decode.
type failure struct{ error }

func fail(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](result T, err error) T {
	fail(err)
	return result
}

func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case failure:
		*err = caught.error
	default:
		panic(caught)
	}
}

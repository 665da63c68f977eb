package interp

import (
	"reflect"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/xarray"
)

// spares is the values that a session keeps only while the devices have room: earlier outputs, and what
// a running cell has overwritten. The engine drops them from any goroutine, with its own lock held, so
// nothing here calls it.
type spares struct {
	mu   sync.Mutex
	list []*spare
}

// A spare is a variable that nothing reads while it is offered.
type spare struct {
	value   reflect.Value
	dropped bool
	array   weak.Pointer[xarray.Array] // what it held when it was dropped, which something else may keep
}

func newSpares() *spares {
	s := &spares{}
	onPressure(s, (*spares).drop)
	return s
}

// onPressure is engine.OnPressure for as long as an owner lives. The engine outlives a session, and must not keep its arrays.
func onPressure[T any](owner *T, drop func(*T) bool) {
	held := weak.Make(owner)
	remove := engine.OnPressure(func() bool {
		owner := held.Value()
		return owner != nil && drop(owner)
	})
	runtime.AddCleanup(owner, func(remove func()) { remove() }, remove)
}

// offer lets a value be dropped, if that could free an array.
func (s *spares) offer(value *spare) {
	if !mayHoldArray(value.value) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.list, value) {
		s.list = append(s.list, value)
	}
}

// offers reports whether a variable is among the spares.
func (s *spares) offers(variable reflect.Value) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.list, func(other *spare) bool { return other.value.UnsafeAddr() == variable.UnsafeAddr() })
}

// withdraw ends an offer, and reports whether the value is still there.
func (s *spares) withdraw(value *spare) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = slices.DeleteFunc(s.list, func(other *spare) bool { return other == value })
	if array := value.array.Value(); value.dropped && array != nil {
		value.value.Set(reflect.ValueOf(array))
		value.dropped = false
	}
	return !value.dropped
}

func (s *spares) drop() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	dropped := s.list
	for _, value := range dropped {
		array, _ := reflect.TypeAssert[*xarray.Array](value.value)
		value.array, value.dropped = weak.Make(array), true
		value.value.SetZero()
	}
	s.list = nil
	return len(dropped) > 0
}

func mayHoldArray(value reflect.Value) bool {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	return value.IsValid() && !value.IsZero() && leadsToArray(value.Type(), map[reflect.Type]bool{})
}

func leadsToArray(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Interface, reflect.Func:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		return t == reflect.TypeFor[*xarray.Array]() || leadsToArray(t.Elem(), seen)
	case reflect.Map:
		return leadsToArray(t.Key(), seen) || leadsToArray(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if leadsToArray(field.Type, seen) {
				return true
			}
		}
	}
	return false
}

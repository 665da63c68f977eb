package interp

import (
	"fmt"
	"go/types"
	"hash/maphash"
	"maps"
	"reflect"
	"slices"

	"github.com/xrepl-go/xrepl/internal/backstage"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/effects"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/xarray"
)

// maxDigested is how many parts of one variable are looked at for a change.
const maxDigested = 1 << 16

// watchForGuest returns the function that tells a guest what a cell did with the session's names, if it succeeds.
// Writes are found by comparing values, since a view, a task or a function can make one under any name.
func (s *Session) watchForGuest(cell *linked, text string) (report func()) {
	if s.ran == nil {
		return func() {}
	}
	old, before := maps.Clone(s.checker.Names()), s.digests()
	return func() {
		flow := effects.FlowOf(cell.Cell)
		told := backstage.Cell{Number: s.count, Text: text, Lazy: s.lazy, Sets: slices.Sorted(maps.Keys(cell.Names())), Types: map[string]string{}}
		for _, name := range flow.Assigned {
			if t := s.checker.Names()[name].Type(); notation.IsArray(t) {
				told.Sets, told.Types[name] = append(told.Sets, name), "*xp.Array"
			} else {
				flow.Reads = append(flow.Reads, name) // only its declaration can name its type
			}
		}
		reads := s.withCalls(flow.Reads)
		told.Reads = slices.DeleteFunc(slices.Clone(reads), func(name string) bool { return old[name] == nil })
		moves := slices.Contains(reads, effects.Moves)
		for name, digest := range s.digests() {
			changed := digest != before[name] || slices.Contains(flow.Assigned, name) || s.mayChange(name, told.Reads, moves)
			if changed && !slices.Contains(told.Sets, name) {
				told.Changes = append(told.Changes, name)
			}
		}
		told.Changes = append(told.Changes, flow.Receivers...)
		for _, name := range told.Sets {
			s.calls[name] = nil
		}
		for _, name := range slices.Concat(told.Sets, flow.Receivers) {
			s.calls[name] = append(s.calls[name], flow.Later...)
		}
		s.ran(told)
	}
}

// withCalls adds what the functions among some names read, as they are defined now.
func (s *Session) withCalls(names []string) []string {
	for i := 0; i < len(names); i++ {
		for _, name := range s.calls[names[i]] {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// mayChange reports whether a cell may have changed a variable in a way that its digest does not show.
func (s *Session) mayChange(name string, reads []string, moves bool) bool {
	value := stage{s}.Variable(name)
	if array := arrayIn(value); array != nil {
		return moves && slices.ContainsFunc(reads, func(read string) bool {
			other := stage{s}.Variable(read)
			return other.IsValid() && arrayIn(other) != nil && arrayIn(other).SameBase(array)
		})
	}
	switch value.Kind() {
	case reflect.Map, reflect.Chan, reflect.Pointer:
		return slices.Contains(reads, name)
	case reflect.Slice, reflect.Array, reflect.Struct: // which may hold arrays
		return moves && slices.Contains(reads, name)
	}
	return false
}

var digestSeed = maphash.MakeSeed()

func (s *Session) digests() map[string]uint64 {
	all := map[string]uint64{}
	for name, object := range s.checker.Names() {
		if _, variable := object.(*types.Var); variable && !isOutput(name) {
			d := digester{left: maxDigested}
			d.SetSeed(digestSeed)
			d.add(s.linker.Value(object))
			all[name] = d.Sum64()
		}
	}
	return all
}

// A digester hashes a value, with each array's identity and versions. It stays out of maps, which a goroutine
// may be writing, and out of what other pointers lead to.
type digester struct {
	maphash.Hash
	left int
}

func (d *digester) add(value reflect.Value) {
	if d.left--; d.left < 0 || !value.IsValid() {
		return
	}
	switch value.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range min(value.Len(), d.left) {
			d.add(value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			d.add(value.Field(i))
		}
	case reflect.Interface:
		d.add(value.Elem())
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		fmt.Fprint(d, value.UnsafePointer())
		if value.Type() != reflect.TypeFor[*xarray.Array]() {
			return
		}
		if array := (*engine.Array)(value.UnsafePointer()); array.Check() == nil {
			shot := stateOf(array)
			fmt.Fprint(d, array.Footprint().Base)
			for _, block := range shot.Blocks {
				maphash.WriteComparable(&d.Hash, block.Version)
			}
		}
	default:
		fmt.Fprintf(d, "%#v ", value)
	}
}

package undo

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

const (
	// MaxBytes is the most that is copied for one variable.
	MaxBytes = 128 << 20
	overhead = 64 // bytes that a piece of memory or an entry of a map counts as, beside its own
)

// plainPackages are those whose types hold nothing but their own data. The first two are the user's.
var plainPackages = []string{
	"", "main", "bytes", "strings", "container/list", "container/ring", "image", "math/big", "math/rand", "math/rand/v2", "sync", "sync/atomic",
}

// Log is copies of memory. Its zero value is empty. Nothing else may touch that memory while one of its methods runs.
type Log struct {
	stretches []stretch
	maps      []entries
	starts    map[end]uintptr // for each allocation, the address from which on it has been copied
	queue     []reflect.Value // addressable values that have yet to be looked through
	room      uintptr
	whole     bool
}

// end names an allocation by the address at which it ends, which all slices of it have in common.
type end struct {
	address uintptr
	element reflect.Type
}

// stretch is a slice over some memory, and a copy of it.
type stretch struct{ place, old reflect.Value }

// entries is a map, and slices of the keys and the values that it had.
type entries struct{ place, keys, values reflect.Value }

// Keep copies an addressable variable and what it leads to, and reports whether there was room for it all.
func (l *Log) Keep(variable reflect.Value) (whole bool) {
	if l.starts == nil {
		l.starts = map[end]uintptr{}
	}
	l.room, l.whole = MaxBytes, true
	l.keepRun(variable.Type(), variable.Addr().UnsafePointer(), 1)
	for len(l.queue) > 0 {
		v := l.queue[len(l.queue)-1]
		l.queue = l.queue[:len(l.queue)-1]
		l.scan(v)
	}
	return l.whole
}

// Restore puts the memory back as it was.
func (l *Log) Restore() {
	for _, r := range l.stretches {
		if !bytes.Equal(memoryOf(r.place), memoryOf(r.old)) { // what has not changed may be read-only
			reflect.Copy(r.place, r.old)
		}
	}
	for _, m := range l.maps {
		m.place.Clear()
		for i := range m.keys.Len() {
			m.place.SetMapIndex(m.keys.Index(i), m.values.Index(i))
		}
	}
}

func memoryOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), uintptr(slice.Len())*slice.Type().Elem().Size())
}

func (l *Log) spend(bytes uintptr) bool {
	if bytes+overhead > l.room {
		l.whole = false
		return false
	}
	l.room -= bytes + overhead
	return true
}

// keepRun copies those of n values from an address on that have not been copied yet.
func (l *Log) keepRun(t reflect.Type, address unsafe.Pointer, n int) {
	start := uintptr(address)
	key := end{start + uintptr(n)*t.Size(), t}
	stop, known := l.starts[key]
	if !known {
		stop = key.address
	}
	if start >= stop || !l.spend(stop-start) {
		return
	}
	l.starts[key], n = start, int((stop-start)/t.Size())
	place := reflect.SliceAt(t, address, n)
	old := reflect.AppendSlice(reflect.MakeSlice(place.Type(), 0, n), place)
	l.stretches = append(l.stretches, stretch{place, old})
	l.scanEach(old)
}

func (l *Log) keepMap(m reflect.Value) {
	t, n := m.Type(), m.Len()
	key := end{m.Pointer(), t}
	if _, known := l.starts[key]; known || !l.spend(uintptr(n)*(t.Key().Size()+t.Elem().Size()+overhead)) {
		return
	}
	l.starts[key] = 0
	// The map itself is kept, and not its variable, which may hold another by the time of Restore.
	e := entries{reflect.ValueOf(m.Interface()), reflect.MakeSlice(reflect.SliceOf(t.Key()), n, n), reflect.MakeSlice(reflect.SliceOf(t.Elem()), n, n)}
	for i, entry := 0, m.MapRange(); entry.Next(); i++ {
		e.keys.Index(i).SetIterKey(entry)
		e.values.Index(i).SetIterValue(entry)
	}
	l.maps = append(l.maps, e)
	l.scanEach(e.keys)
	l.scanEach(e.values)
}

// scanEach has the elements of a slice or an addressable Go array looked through, unless they are numbers or strings.
func (l *Log) scanEach(list reflect.Value) {
	if leadsOn(list.Type().Elem()) {
		for i := range list.Len() {
			l.queue = append(l.queue, list.Index(i))
		}
	}
}

func leadsOn(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return leadsOn(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if leadsOn(field.Type) {
				return plain(t)
			}
		}
		return false
	case reflect.Pointer:
		return plain(t.Elem())
	case reflect.Slice, reflect.Map, reflect.Interface, reflect.Func:
		return true
	default:
		return false
	}
}

func plain(t reflect.Type) bool {
	return t.Kind() != reflect.Struct || slices.Contains(plainPackages, t.PkgPath())
}

// scan keeps what an addressable value leads to.
func (l *Log) scan(v reflect.Value) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // readable, though it be a private field
	switch t := v.Type(); {
	case t.Kind() == reflect.Array:
		l.scanEach(v)
	case t.Kind() == reflect.Struct:
		for i := 0; i < t.NumField() && plain(t); i++ {
			l.queue = append(l.queue, v.Field(i))
		}
	case !leadsOn(t) || v.IsNil():
	case t.Kind() == reflect.Pointer:
		l.keepRun(t.Elem(), v.UnsafePointer(), 1)
	case t.Kind() == reflect.Slice:
		l.keepRun(t.Elem(), v.UnsafePointer(), v.Cap())
	case t.Kind() == reflect.Map:
		l.keepMap(v)
	case t.Kind() == reflect.Interface:
		l.scanCopy(v.Elem())
	default:
		if closure := run.ClosureOf(rtype.Body(v.Addr().UnsafePointer())); closure != nil {
			for _, captured := range closure.Captured {
				l.scanCopy(captured)
			}
		}
	}
}

func (l *Log) scanCopy(v reflect.Value) {
	if leadsOn(v.Type()) {
		variable := reflect.New(v.Type()).Elem()
		variable.Set(v)
		l.queue = append(l.queue, variable)
	}
}

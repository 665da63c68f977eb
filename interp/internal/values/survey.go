package values

import (
	"reflect"
	"unsafe"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// A survey finds the stretches and the maps that variables lead to.
type survey struct {
	found   []stretch
	starts  map[ending]uintptr // of what has been queued of each allocation, from there to its end
	queue   []stretch
	maps    []entries
	numbers map[unsafe.Pointer]int // of the maps
}

// ending names an allocation by what all of its slices have in common.
type ending struct {
	address uintptr
	element reflect.Type
}

// entries is a copy of a map.
type entries struct {
	of           reflect.Type
	keys, values stretch
	count        int
}

func (s *survey) add(found stretch) {
	if found.size() == 0 {
		return
	}
	key := ending{found.end(), found.element}
	stop, known := s.starts[key]
	if !known {
		stop = found.end()
	}
	if found.start() < stop || found.variable != 0 {
		s.found = append(s.found, found)
	}
	if found.start() < stop {
		s.starts[key], found.count = found.start(), int((stop-found.start())/found.element.Size())
		s.queue = append(s.queue, found)
	}
}

// addMap returns a map's number.
func (s *survey) addMap(m reflect.Value) int {
	if number, known := s.numbers[m.UnsafePointer()]; known {
		return number
	}
	lock := run.MapLock(m.UnsafePointer())
	lock.Lock()
	defer lock.Unlock()
	t, n := m.Type(), m.Len()
	keys, values := reflect.MakeSlice(reflect.SliceOf(t.Key()), n, n), reflect.MakeSlice(reflect.SliceOf(t.Elem()), n, n)
	for i, entry := 0, m.MapRange(); i < n && entry.Next(); i++ {
		keys.Index(i).SetIterKey(entry)
		values.Index(i).SetIterValue(entry)
	}
	e := entries{t, stretchOf(keys.UnsafePointer(), t.Key(), n), stretchOf(values.UnsafePointer(), t.Elem(), n), n}
	s.numbers[m.UnsafePointer()], s.maps, s.queue = len(s.maps), append(s.maps, e), append(s.queue, e.keys, e.values)
	return len(s.maps) - 1
}

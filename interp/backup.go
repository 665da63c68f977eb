package interp

import (
	"bytes"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/effects"
	"github.com/xrepl-go/xrepl/xarray"
)

// maxBackupBytes is the largest Go value that is copied before a cell.
const maxBackupBytes = 1 << 20

// A backup is what an earlier variable, or a field of one, held before a cell.
type backup struct {
	spare
	name   string
	place  reflect.Value
	trace  engine.Trace // of its array
	direct bool         // the cell's own text assigns to it
}

func sameTarget(a, b effects.Write) bool {
	return a.Variable == b.Variable && slices.Equal(a.Fields, b.Fields)
}

func (s *Session) isNamed(write effects.Write) bool {
	return s.checker.Names()[write.Variable.Name()] == write.Variable && !isOutput(write.Variable.Name())
}

// noteWrites remembers which names the functions of a committed cell assign to.
func (s *Session) noteWrites(writes []effects.Write) {
	for _, write := range writes {
		if write.Lasting && !slices.ContainsFunc(s.writes, func(known effects.Write) bool { return sameTarget(known, write) }) {
			s.writes = append(s.writes, write)
		}
	}
	s.writes = slices.DeleteFunc(s.writes, func(write effects.Write) bool { return !s.isNamed(write) })
}

// backUp copies what a cell may assign to: by its own writes, and by those of earlier functions. While
// goroutines run, the latter may be theirs, and are left alone.
func (s *Session) backUp(own []effects.Write, except ...*types.Var) []*backup {
	writes := own
	if !s.machine.Busy() {
		writes = slices.Concat(own, s.writes)
	}
	var backups []*backup
	var done []effects.Write
	for i, write := range writes {
		if slices.Contains(except, write.Variable) {
			continue
		}
		if !s.isNamed(write) || slices.ContainsFunc(done, func(earlier effects.Write) bool { return sameTarget(earlier, write) }) {
			continue
		}
		done = append(done, write)
		place := s.linker.Value(write.Variable)
		for _, field := range write.Fields {
			place = place.Field(field)
		}
		place = reflect.NewAt(place.Type(), place.Addr().UnsafePointer()).Elem() // settable, though the field be private
		b := &backup{name: write.Variable.Name(), place: place, direct: i < len(own)}
		if place.Type().Size() <= maxBackupBytes {
			b.value = reflect.New(place.Type()).Elem()
			b.value.Set(place)
			if array := arrayIn(b.value); array != nil {
				b.trace = array.Trace()
			}
			s.spares.offer(&b.spare)
		}
		backups = append(backups, b)
	}
	return backups
}

// keepShared copies the variables that a cell declares again in their old memory. Unlike backups, the copies stay when a
// device is full, since a declaration is taken back however the cell fails.
func (s *Session) keepShared(variables []*types.Var) (putBack func()) {
	var places, values []reflect.Value
	for _, variable := range variables {
		place := s.linker.Value(variable)
		value := reflect.New(place.Type()).Elem()
		value.Set(place)
		places, values = append(places, place), append(values, value)
	}
	return func() {
		for i, place := range places {
			place.Set(values[i])
		}
	}
}

func (s *Session) dropBackups(backups []*backup) {
	for _, b := range backups {
		s.spares.withdraw(&b.spare)
	}
}

// restoreBackups puts the old values back. It returns the names that had changed, and those that it cannot restore.
func (s *Session) restoreBackups(backups []*backup) (restored, lost []string) {
	busy := s.machine.Busy()
	for _, b := range backups {
		switch kept := s.reclaim(b); {
		case busy && !b.direct:
		case !kept && b.direct:
			lost = append(lost, b.name)
		case kept && !bytes.Equal(memoryOf(b.place), memoryOf(b.value)):
			b.place.Set(b.value)
			restored = append(restored, b.name)
		}
	}
	slices.Sort(restored)
	slices.Sort(lost)
	return slices.Compact(restored), slices.Compact(lost)
}

// reclaim reports whether a backup still has its value. Dropping an array frees nothing while the
// expression that failed to replace it reads it, as in a = a + 1.
func (s *Session) reclaim(b *backup) bool {
	if s.spares.withdraw(&b.spare) {
		return b.value.IsValid()
	}
	array := b.trace.Follow()
	if array != nil {
		b.value.Set(reflect.ValueOf((*xarray.Array)(array)))
	}
	return array != nil
}

func memoryOf(variable reflect.Value) []byte {
	return unsafe.Slice((*byte)(variable.Addr().UnsafePointer()), variable.Type().Size())
}

// takeBack undoes the assignments of a cell that has failed, and adds what it did to the error. After
// Ctrl-C they stay, since they are the work of a long loop.
func (s *Session) takeBack(backups []*backup, err error) error {
	if errors.Is(err, ErrInterrupted) || asksToExit(err) {
		return err
	}
	restored, lost := s.restoreBackups(backups)
	if restored != nil {
		err = fmt.Errorf("%w\nthe cell's assignments to %s are undone", err, strings.Join(restored, ", "))
	}
	if lost != nil {
		err = fmt.Errorf("%w\nthe cell's assignments to %s stay: there was no room for the old values", err, strings.Join(lost, ", "))
	}
	return err
}

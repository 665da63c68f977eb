package interp

import (
	"errors"
	"go/types"
	"reflect"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/undo"
	"github.com/xrepl-go/xrepl/xarray"
)

// How long a goroutine is given to end by itself, and then once it has been stopped.
const (
	lingerTime = 100 * time.Millisecond
	stopTime   = 2 * time.Second
)

var (
	errBusy     = errors.New("%explain cannot undo a statement while goroutines of earlier cells are running; let them end, or end them with %reset")
	errOutlived = errors.New("the goroutines that it leaves running were stopped")
)

// rehearse calls run within a rehearsal of the engine, and then takes back its changes to Go's memory too.
// run is given the names of the variables that are too large for that. No interpreted code may be running.
func (s *Session) rehearse(run func(r *engine.Rehearsal, unkept []string)) error {
	var restore func()
	var err error
	refusal := engine.Rehearse(func(r *engine.Rehearsal) {
		var end func()
		if end, err = s.library.Rehearse(); err == nil {
			defer end()
			var unkept []string
			restore, unkept = s.keepVariables(r)
			run(r, unkept)
		}
	})
	if restore != nil {
		restore()
	}
	return errors.Join(refusal, err)
}

func (s *Session) idleWithin(limit time.Duration) bool {
	for start := time.Now(); s.machine.Busy(); time.Sleep(100 * time.Microsecond) {
		if time.Since(start) > limit {
			return false
		}
	}
	return true
}

// keepVariables copies all that the session's variables lead to. Like a cell's backups and the earlier outputs,
// the arrays in the variables themselves may be freed when a device is full.
func (s *Session) keepVariables(r *engine.Rehearsal) (restore func(), unkept []string) {
	variables, arrays := s.linker.Variables(), map[types.Object]*engine.Array{}
	for object, variable := range variables {
		if array := arrayIn(variable); array != nil && variable.Kind() == reflect.Pointer {
			arrays[object] = array
			variable.SetZero()
		}
	}
	var log undo.Log
	for object, variable := range variables {
		if !log.Keep(variable) {
			unkept = append(unkept, object.Name())
		}
	}
	backs := map[types.Object]func() *engine.Array{}
	for object, array := range arrays {
		if backs[object] = r.Spare(array); !s.spares.offers(variables[object]) {
			variables[object].Set(reflect.ValueOf((*xarray.Array)(array)))
		}
	}
	slices.Sort(unkept)
	return func() {
		log.Restore()
		for object, back := range backs {
			variables[object].Set(reflect.ValueOf((*xarray.Array)(back())))
		}
	}, unkept
}

// untilCut does work in a rehearsal, and ends it and its goroutines when that is cut short. No interpreted code runs afterwards.
func (s *Session) untilCut(r *engine.Rehearsal, work func() error) error {
	done, watched := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(watched)
		select {
		case <-r.Stopped():
			s.machine.Stop(errOutlived)
		case <-done:
		}
	}()
	release := s.machine.HoldFailures()
	err := work()
	if err == nil && !s.idleWithin(lingerTime) {
		err = errOutlived
	}
	close(done)
	if <-watched; s.machine.Busy() {
		s.machine.Stop(errOutlived)
		s.idleWithin(stopTime)
	}
	if late := release(); err == nil {
		err = late
	}
	if cut := r.Resume(); cut != nil {
		return cut
	}
	return err
}

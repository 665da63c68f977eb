package run

import "reflect"

type deferred struct {
	call       func()
	mayRecover bool
}

// Defer adds a deferred call.
func (f *Frame) Defer(call func(), mayRecover bool) {
	f.defers = append(f.defers, deferred{call, mayRecover})
}

// KeepResults gives the variables of the results, which the frame returns if its panic is recovered.
func (f *Frame) KeepResults(variables []reflect.Value) { f.results = variables }

// RunDefers makes the deferred calls, and then goes on with the panic that is left, if any.
func (f *Frame) RunDefers() {
	for len(f.defers) > 0 && !f.fatal() {
		last := f.defers[len(f.defers)-1]
		f.defers = f.defers[:len(f.defers)-1]
		f.callDeferred(last)
	}
	f.defers = nil
	if f.unwinding != nil {
		panic(f.unwinding)
	}
}

func (f *Frame) callDeferred(d deferred) {
	t, returned := f.thread, false
	_, stopped := f.unwinding.(stop)
	if stopped {
		defer func(ended *epoch) { t.epoch = ended }(t.epoch)
		t.epoch = t.machine.epoch.Load()
	} else if f.unwinding != nil && d.mayRecover {
		t.offer = f
	}
	defer func() {
		if t.offer = nil; !returned { // runtime.Goexit, which also ends the panic
			f.unwinding = nil
			f.RunDefers()
		}
	}()
	caught := try(d.call)
	if returned = true; caught != nil && !stopped {
		f.caught(caught)
	}
}

// fatal reports whether the frame is ending in a way in which Go makes no deferred calls.
func (f *Frame) fatal() bool {
	switch unwinding := f.unwinding.(type) {
	case stop:
		return unwinding.cause != ErrInterrupted //nolint:errorlint // a panic that wraps it is no interrupt
	case *Panic:
		_, fatal := unwinding.Value.(Fatal)
		return fatal
	}
	return false
}

// Recover is the built-in function.
func (f *Frame) Recover() any {
	if f.deferrer == nil || f.unwinding != nil {
		return nil
	}
	p, ok := f.deferrer.unwinding.(*Panic)
	if !ok || p.escaped {
		return nil
	}
	f.deferrer.unwinding = nil
	return p.Value
}

package run

import (
	"bytes"
	"reflect"
	"runtime"
)

type deferred struct {
	call       func()
	mayRecover bool
}

// Defer adds a deferred call.
func (f *Frame) Defer(call func(), mayRecover bool) {
	f.defers = append(f.defers, deferred{call, mayRecover})
}

// KeepResults gives the addresses of the results, which the frame returns if its panic is recovered.
func (f *Frame) KeepResults(addresses []reflect.Value) { f.results = addresses }

// RunDefers makes the deferred calls, and then goes on with the panic that is left, if any.
func (f *Frame) RunDefers() {
	for len(f.defers) > 0 && !f.fatal() {
		last := f.defers[len(f.defers)-1]
		f.defers = f.defers[:len(f.defers)-1]
		_, panicking := f.unwinding.(*Panic)
		offered := panicking && last.mayRecover
		if offered {
			f.machine.offers.Store(goroutine(), f)
			f.machine.numOffers.Add(1)
		}
		caught := try(last.call)
		if offered {
			f.machine.withdrawOffer()
		}
		if _, stopped := f.unwinding.(stop); caught != nil && !stopped {
			f.caught(caught)
		}
	}
	f.defers = nil
	if f.unwinding != nil {
		panic(f.unwinding)
	}
}

// fatal reports whether the frame is ending in a way in which Go makes no deferred calls.
func (f *Frame) fatal() bool {
	switch unwinding := f.unwinding.(type) {
	case stop:
		return unwinding.cause != ErrInterrupted //nolint:errorlint // a panic that wraps it is no interrupt
	case *Panic:
		return unwinding.Value == any(ErrTooDeep)
	}
	return false
}

// Recover is the built-in function.
func (f *Frame) Recover() any {
	if f.deferrer == nil || f.unwinding != nil {
		return nil
	}
	p, ok := f.deferrer.unwinding.(*Panic)
	if !ok {
		return nil
	}
	f.deferrer.unwinding = nil
	return p.Value
}

func (f *Frame) recoveredResults() []reflect.Value {
	results := make([]reflect.Value, len(f.results))
	for i := range results {
		results[i] = f.results[i].Elem()
	}
	return results
}

// withdrawOffer returns the frame that is making a deferred call on this goroutine, once. The call
// may go through a function value or an interface, so the frame cannot be passed as an argument.
func (m *Machine) withdrawOffer() *Frame {
	frame, ok := m.offers.LoadAndDelete(goroutine())
	if !ok {
		return nil
	}
	m.numOffers.Add(-1)
	return frame.(*Frame)
}

// goroutine names the calling goroutine, by the start of its trace: "goroutine 7 [running]:".
func goroutine() string {
	var trace [40]byte
	name, _, _ := bytes.Cut(trace[:runtime.Stack(trace[:], false)], []byte("["))
	return string(name)
}

package xarray

import "github.com/xrepl-go/xrepl/internal/engine"

// Error is what an operation panics with when it is misused, or when a device is full or fails.
type Error struct {
	Op  string // "Add"
	Err error  // "shapes [3] and [4] do not broadcast"
}

// Error returns the operation and the cause.
func (e *Error) Error() string { return e.Op + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Try returns the *Error with which f panicked, or nil. Other panics pass through.
func Try(f func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure, ok := cause.(*Error)
			if !ok {
				panic(cause)
			}
			err = failure
		}
	}()
	f()
	return nil
}

// check panics if an operation has failed.
func check(name string, err error) {
	if err != nil {
		panic(&Error{name, err})
	}
}

// must returns what an atomic operation gives, or panics.
func must[T any](name string, run func(op *engine.Op) (T, error)) (result T) {
	check(name, engine.Do(name, func(op *engine.Op) (err error) {
		result, err = run(op)
		return err
	}))
	return result
}

// produce is must for an operation that gives an array.
func produce(name string, run func(op *engine.Op) (*engine.Array, error)) *Array {
	return (*Array)(must(name, run))
}

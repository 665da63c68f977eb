package lower

import (
	"reflect"

	"github.com/xrepl-go/xrepl/interp/internal/run"
	"github.com/xrepl-go/xrepl/xarray"
)

// A direct call is made on the slots of its arguments and results, without package reflect.
type direct func(in, out []int) run.Operation

// directCall returns nil unless a compiled function has one of the types whose calls are too quick for reflect:
// those of most of package math, and of the elementwise operations on arrays.
func directCall(compiled reflect.Value) direct {
	if !compiled.IsValid() {
		return nil
	}
	switch f := compiled.Interface().(type) {
	case func(float64) float64:
		return unary(f)
	case func(*xarray.Array) *xarray.Array:
		return resuming(unary(f))
	case func(any) *xarray.Array:
		return resuming(unary(f))
	case func(*xarray.Array, any) *xarray.Array:
		return resuming(binary(f))
	case func(any, any) *xarray.Array:
		return resuming(binary(f))
	}
	return nil
}

func unary[X, R any](f func(X) R) direct {
	return func(in, out []int) run.Operation {
		x, result := in[0], out[0]
		return func(frame *run.Frame) { *(*R)(frame.Address(result)) = f(*(*X)(frame.Address(x))) }
	}
}

func binary[X, Y, R any](f func(X, Y) R) direct {
	return func(in, out []int) run.Operation {
		x, y, result := in[0], in[1], out[0]
		return func(frame *run.Frame) {
			*(*R)(frame.Address(result)) = f(*(*X)(frame.Address(x)), *(*Y)(frame.Address(y)))
		}
	}
}

// resuming follows a call with Frame.Resume. An operation on arrays may take so long that Ctrl-C has given up on its goroutine.
func resuming(call direct) direct {
	return func(in, out []int) run.Operation {
		operation := call(in, out)
		return func(frame *run.Frame) {
			operation(frame)
			frame.Resume()
		}
	}
}

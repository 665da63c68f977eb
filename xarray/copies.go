package xarray

import "github.com/xrepl-go/xrepl/internal/engine"

// Copy returns a new array with a's values and a's blocks, row-major in memory.
func (a *Array) Copy() *Array {
	inner := a.inner("Copy")
	f := inner.Form()
	f.Order = nil
	return produce("Copy", func(op *engine.Op) (*engine.Array, error) { return op.Compute(f, engine.Read(inner)) })
}

// AsType returns a new array with a's values converted, as NumPy's astype does: a float loses its
// fraction as an integer, an integer wraps, and a complex number keeps its real part.
func (a *Array) AsType(t DType) *Array {
	inner, to := a.inner("AsType"), t.checked("AsType")
	return produce("AsType", func(op *engine.Op) (*engine.Array, error) {
		return op.Define(inner.Form(), engine.Read(inner).Cast(to))
	})
}

// Reshape returns a's elements in another shape, in which one -1 is inferred.
//
// Unlike NumPy's, it is never a view: a write to its result does not reach a.
func (a *Array) Reshape(shape ...int) *Array {
	inner := a.inner("Reshape")
	return produce("Reshape", func(op *engine.Op) (*engine.Array, error) { return op.Reshape(inner, shape) })
}

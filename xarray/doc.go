// Package xarray is arrays whose blocks lie on several devices: GPUs, or CPU devices where there is none.
// It is imported as xp, and needs no import at xrepl's prompt.
//
// Where a comment is silent, values, shapes and dtypes are NumPy 2's. Negative axes and indices count
// from the end. The same program on the same devices gives the same bits, except where floats are added
// atomically: by a kernel's [AtomicAdd], and on a GPU by [Array.AddAt].
//
// # Errors
//
// Misuse panics with an [*Error] before anything changes, and [Try] turns that into a result.
// Functions that touch files return errors.
//
// # Laziness
//
// Elementwise operations and fills are checked at once and computed later, fused into one kernel for
// each block. That never changes a value: an operation sees its operands as they were when it was called.
//
// # Operands
//
// Each elementwise operation is a function, and a method whose receiver is the first operand: Sub(1, a),
// a.Sub(1). An operand is an array, a Go slice or a Go number. A number is weakly typed, as a Python
// scalar is, and an integer that the operation's dtype cannot hold is an error. What a device lacks of
// an operand is fetched, and stays there as a Shared copy until a write makes it Invalid.
//
// Unlike NumPy, no operation warns: not of an overflow, a NaN or an integer FloorDiv or Mod by zero, which gives 0.
//
// Unlike NumPy, an integer above the range of Int64 meets bools and other numbers as a Uint64, and is no error.
//
// Unlike NumPy's, Real and Imag are not views. Functions of Complex64 are computed in double precision and rounded,
// Log1p keeps the digits of a small complex number, and Sign of a huge one does not overflow. Pow takes
// an exponent of 0.5 for Sqrt, which differs at -0 and -Inf, only if it is a Go number.
//
// # Aliasing
//
// Slice, T, Transpose, ExpandDims, Squeeze, Flip, Block and [Task.Local] return views, through which writes show on
// both sides. BroadcastTo returns a view that cannot be written. Writes, Eval, Fetch, Acquire and Evict return their
// receiver. Everything else returns a new array, Reshape too.
//
// # Specs
//
// The spec of a function that makes an array is dimensions (integers, whole floats such as 1e6, or one
// []int), a [DType], a [Layout], [Like] and, for random values, [Seeded], in any order. The default
// layout is Split(0), and the default dtype is NumPy's.
package xarray

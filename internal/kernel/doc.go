// Package kernel defines what devices compute: the dtypes, the op table, and the programs made of its rows.
//
// A row (ops_*.go) gives an op's name, its dtype rule, and for each family of dtypes a Go function and a
// CUDA expression. Values and result dtypes are NumPy 2's. Casts, integer results, and the sums, differences,
// products, quotients and square roots of floats have the same bits on every device, NaNs aside; Op.ULPs
// bounds the rest. 16-bit floats are computed in a wider type, and rounded after every op.
//
// A [Program] is one fused expression, made by a [Builder]. It holds no numbers and no shapes: a launch gives it those.
//
// To add an op, write its row, and name its NumPy function in testdata/golden.py, which is its test. Run that script, and then
// go generate ./... . Package xarray's functions, the prompt, the manual, both kinds of device, their conformance suite and the
// oracle all follow from the table.
package kernel

//go:generate go run ./gen ../..

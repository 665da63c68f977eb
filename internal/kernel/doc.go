// Package kernel defines what devices compute: the dtypes, the op table, and the programs made of its rows.
//
// A row (ops_*.go) gives an op's name, its dtype rule, and for each family of dtypes a Go function and a
// CUDA expression. Values and result dtypes are NumPy 2's. Casts, integer results, and the sums, differences,
// products, quotients and square roots of floats have the same bits on every device, NaNs aside; Op.ULPs
// bounds the rest. 16-bit floats are computed in a wider type, and rounded after every op.
//
// To add an op, write its row, name it in testdata/golden.py, and run that script and go generate.
// Package xarray's functions, docs/operations.md and the devices' conformance suite all follow from the table.
package kernel

//go:generate go run ./gen ../..

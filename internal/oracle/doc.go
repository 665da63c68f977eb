// Package oracle is a test: it runs seeded random programs on xarray, and has NumPy judge them.
//
// A program is a list of calls, on 1 to 7 devices that are joined by any kind of route. Each operation is
// a row of operations_test.go, which draws its arguments, and an entry in testdata/meanings, which says
// what it means. One Python process replays each program, and compares shapes, dtypes, values and whether
// a call is an error.
//
// Most results are read only at the end, so that expressions stay pending, and are fused or written under.
// A result that rounding leaves open is read at once and held to the bound of that one operation
// (testdata/bounds.py). NumPy then goes on from xarray's value, so bounds never add up, and all else is
// compared bit for bit, but for the sign and payload of a NaN.
//
// A mismatch is shrunk, and printed as Go with its seed. To run other programs, or more:
//
//	go test ./internal/oracle -run Programs -seed 1 -programs 10000 [-only Sort,TopK]
//
// XREPL_TEST_PYTHON names a Python with numpy and ml_dtypes; the default is python3.
// XREPL_TEST_DEVICES=gpu runs the programs on a GPU.
package oracle

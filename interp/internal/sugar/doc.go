// Package sugar is what array notation calls when it runs. Package notation writes the calls, and user
// code cannot import it. It decides what only a value can say, such as whether an index is a mask.
//
// Misuse panics with an *xarray.Error, as the calls that the notation stands for do. After changing an
// exported name, run go generate ./interp/...
package sugar

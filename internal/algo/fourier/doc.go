// Package fourier computes Fourier transforms of arrays that are spread over devices.
//
// Axes that no block cuts are transformed where the blocks lie. For another axis, the blocks that share
// the same lines along it form a team, which is a row or a column where there is a grid. If each team has
// a line for each of its devices, it deals them out whole: a pencil transposition. Otherwise each line is
// seen as a matrix, whose columns and rows are dealt out in turn: the four-step method, under Bluestein's
// where the length has no such matrix.
//
// The operand is never written. Each array on the way is freed as soon as the next one has its values.
package fourier

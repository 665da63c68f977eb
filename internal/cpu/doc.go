// Package cpu implements devices on main memory and the machine's cores, which they all share.
//
// A program is compiled once into steps (compile.go), each a loop of package vector over a strip of dense elements.
// A box is cut into tiles of at most one strip (grid.go), which the cores take in turn. An operand that is dense
// over a tile is used where it lies; any other is first packed (pack.go). The steps then take turns over short
// chunks of the tile (frame.go), and a large result goes to memory past the caches (write.go).
//
// The tiles, and the order in which a reduction combines them, depend on the box alone, so results have the
// same bits on any number of cores and at every instruction set.
// Each box is checked against its buffers before it runs: a launch that
// would stray fails the device, and touches nothing outside them.
//
// routine.go hands each routine to a file of its name. The packages under this one know nothing of devices' queues or buffers:
//
//	vector    the loops of programs
//	lanes     users' kernels
//	blas      matrix products
//	fft       Fourier transforms
//	quick     sorts
//	prefix    running sums of float32
//	sift      masks, and the elements that they select
//	extremum  the places of minima and maxima
//	simd      the choice of an instruction set
//	cores     sharing work among cores
package cpu

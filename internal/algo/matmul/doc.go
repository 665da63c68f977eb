// Package matmul multiplies matrices, vectors and batches of them, wherever they lie.
//
// A product is a sum over the last axis of a space whose axes are those of the result and then the
// contracted one (space.go). Each block of an operand is a region of that space. The space is dealt to
// the devices as a reduction of it would be (deal.go), so contributions count no point twice.
// Such a deal says, for each block of the result, which regions of the space its device multiplies.
//
// A device multiplies its operands where they lie, if it can. What it lacks, or holds in another dtype or
// with strides that BLAS cannot take, it first stages in scratch, a panel at a time (panels.go). The panels
// depend on the device's limit and not on its free memory, so that the result's bits do not depend on
// when the collector runs.
package matmul

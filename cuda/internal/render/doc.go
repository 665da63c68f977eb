// Package render turns launches and routines into CUDA C and kernel arguments. It is pure: it calls
// neither the compiler nor the driver.
//
// A kernel is a skeleton (map.cu, tile.cu or reduce.cu, over walk.cu) round the few lines that a
// program generates. It depends on the program and on a Variant alone; shapes, strides, addresses and
// scalars travel in one table, which is the kernel's only parameter.
//
// The words used here and in the .cu files:
//
//   - A pack is Lanes neighbours along a box's last axis, which one instruction loads or stores.
//   - An item is what a thread handles at once: Unroll packs, all loaded before any is used.
//     They lie along one axis, far enough apart that neighbouring threads touch neighbouring packs.
//   - A walk numbers the items of some axes.
//   - A tile is a square of two axes, which a block turns where the inputs lie across the output.
//
// A routine has a .cu file of whole kernels, and a .go file of the same name that makes its [Recipe]: the types and constants
// that go before the source, and the kernels to start. A long gather from a vector is a routine that also runs a program, and
// so is a Mark.
//
// Small boxes all get the same general variant, so that a program over small arrays compiles once for
// a single box and once for several, whatever their shapes. Large ones get the variant that reaches memory speed.
package render

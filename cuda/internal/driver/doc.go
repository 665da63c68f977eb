// Package driver is the one seam between xrepl and the CUDA driver.
//
// It has two bindings. The plain build loads libcuda at run time, so the program starts without it.
// The build with the tag cuda links gorgonia.org/cu, and takes from the loaded library only what
// that package lacks.
//
// Most calls act on the current context, which belongs to an OS thread: lock the thread, then call
// SetCurrent.
package driver

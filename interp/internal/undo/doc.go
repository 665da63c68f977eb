// Package undo copies the Go memory that some variables lead to, and puts it back later.
//
// It follows pointers, slices, maps, interfaces and closures, but stays out of the compiled packages' types
// unless those are plain data. So arrays, files, tasks and channels are left as they are.
package undo

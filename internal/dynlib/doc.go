// Package dynlib finds and loads C libraries at run time, with or without cgo. It works on Linux;
// elsewhere it compiles, and Open fails.
package dynlib

// Package host holds the parts of the compiled packages that interpreted code gets another version of:
// those that belong to the process and must belong to the session (standard streams, arguments, flags,
// exit), those that block or start goroutines, and generic functions, which cannot be looked up.
//
// [Library] is a table of them by full name, which the linker consults before the compiled packages. Most files add the
// rows of one subject.
package host

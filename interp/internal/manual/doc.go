// Package manual has the documentation of the packages that cells use.
//
// That of xarray and collective is built in, from their doc comments. That of the standard library is
// read from a Go installation, if there is one.
package manual

//go:generate go run ./generate

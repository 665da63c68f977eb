// Package version says which release of xrepl a program was built from.
package version

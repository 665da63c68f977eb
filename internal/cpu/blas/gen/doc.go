// Command gen writes the vector routines of package blas.
package main

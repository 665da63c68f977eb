// Command gen writes the vector routines of package fft.
package main

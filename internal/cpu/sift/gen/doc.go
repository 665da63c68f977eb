// Command gen writes the assembly of package sift. AVX2 already waits for memory, so there is none for AVX-512.
package main

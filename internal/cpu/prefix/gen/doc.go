// Command gen writes the assembly of package prefix. Each routine takes a number of cache lines, which is more than zero.
package main

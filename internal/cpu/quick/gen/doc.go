// Command gen writes the vector routines of package quick.
package main

// Command gen writes the vector routines of package extremum.
package main

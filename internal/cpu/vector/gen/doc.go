// Command gen writes package vector's assembly, the table that lists it, and the portable elementary functions.
package main

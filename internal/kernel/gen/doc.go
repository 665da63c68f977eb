// Command gen writes the files that follow from the op table, under the repository root that it is given.
package main

// Generate writes the documentation of xrepl's own packages into package manual, which is the current folder.
package main

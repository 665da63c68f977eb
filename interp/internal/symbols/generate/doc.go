// Generate writes the tables and the data of package symbols into the current folder.
package main

// Package coarsen reduces an array to the few values that a plot can show.
//
// Each device reduces what it holds, where it lies, and only the cells that it has touched go to Go. Like the values
// of a table, they count as no traffic and no kernel, and no state changes but that a pending array is computed.
package coarsen

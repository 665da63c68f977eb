// Package snapshot holds plain descriptions of an array at one moment. The engine takes them from
// its directory, and tables are drawn from them, so a table needs no device and shows only what is so.
package snapshot

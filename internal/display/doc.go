// Package display turns snapshots into text: the table of an array's blocks, the lines about changes and
// traffic, and values as NumPy prints them.
//
// Every function is pure: it touches no device, terminal or global setting. Tables end in a newline, and
// single lines do not. Colour only decorates, so a text without its escape codes equals the plain one.
package display

// Package display turns plain values into the text that xrepl shows. It touches no device, terminal or global setting.
//
//   - [Table] and [HTMLTable] draw the blocks of a snapshot, and [Changes] says how two snapshots differ.
//   - [Values] prints elements as NumPy does.
//   - [Traffic] and [Ledger] say what has moved, [Plan] and [Needs] what %explain foresees, and [Walk] what %steps shows.
//   - [Devices] and [Topology] describe the real machine and the modelled one.
//   - A [Style] is the width and the colours of the place where text appears, and [Tokens] finds a cell's syntax colours.
//
// Text is built from spans, lines and rows (line.go), which are measured and cut before they get their escape codes.
// So colour only decorates: a text without its codes equals the plain one. Tables end in a newline, and single lines do not.
package display

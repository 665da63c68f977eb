// Package printable finds the values that package fmt would follow until the stack overflows,
// which ends the process and cannot be recovered from.
package printable

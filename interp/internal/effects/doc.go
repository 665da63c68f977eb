// Package effects finds what a checked cell does with a session's names: which it mentions, which it assigns
// to by name, and on which it depends.
package effects

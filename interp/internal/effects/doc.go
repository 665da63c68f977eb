// Package effects finds what a checked cell does with a session's variables: which it mentions, and
// which it assigns to by name.
package effects

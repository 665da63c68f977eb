// Package slices works on slices of any type.
package slices

// Package cmp compares ordered values.
package cmp

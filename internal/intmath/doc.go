// Package intmath has the arithmetic on counts and sizes that Go lacks.
package intmath

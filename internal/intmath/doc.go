// Package intmath has the rounding divisions of counts and sizes that Go lacks.
package intmath

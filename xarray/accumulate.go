package xarray

import (
	"github.com/xrepl-go/xrepl/internal/algo/accumulate"
	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
)

// AddAt is numpy.add.at, along axis 0 by default: it adds values to a[index], once for each time that the
// index names a row. The index is as for Take, and values broadcast to the shape that Take gives. An index
// out of range is an error that changes nothing. It returns a.
//
// Unlike NumPy, it adds up the values of a row in a wide type before it rounds, and refuses to add floats
// to integers. On a GPU, floats that go to more than 256 rows may be added in an order that differs from run to run.
//
// Unlike NumPy, it adds a signed integer and a Uint64 as integers, which wrap, and not by way of Float64.
// A number that is added to bools counts as a bool, and values may have extra leading axes of length 1, as for Put.
func (a *Array) AddAt(index, values any, axis ...int) *Array {
	const name = "AddAt"
	along := optional(name, "axis", axis, 0)
	index, values = argument(name, index), argument(name, values)
	return a.modify(name, func(op *engine.Op, target *engine.Array) error {
		rows, err := call.Array(op, index)
		if err != nil {
			return err
		}
		operand, err := call.Operand(op, values)
		if err != nil {
			return err
		}
		return accumulate.AddAt(op, target, rows, operand, along)
	})
}

// BinCount returns how often each of 0, 1, 2 and so on occurs in a vector of integers or bools: up to its
// greatest value, and in at least minLength counts, as Int64. The counts lie on each of a's devices, unless
// they would take over a quarter of a device's memory; then they are split. A negative value is an error.
//
// Unlike NumPy's, it takes no weights: xp.Zeros(n).AddAt(a, weights) sums those.
func (a *Array) BinCount(minLength int) *Array {
	inner := a.inner("BinCount")
	return produce("BinCount", func(op *engine.Op) (*engine.Array, error) { return accumulate.BinCount(op, inner, minLength) })
}

// Histogram counts all elements in bins of equal width from low to high, with NumPy's edges. A bin holds
// its lower edge, and the last its upper one too. NaN and values outside the range are not counted.
// The counts are Int64, and lie as those of BinCount do.
//
// Unlike NumPy, it returns the counts alone. The edges are Linspace(low, high, bins+1), in a's dtype if that is a float.
func (a *Array) Histogram(bins int, low, high float64) *Array {
	inner := a.inner("Histogram")
	return produce("Histogram", func(op *engine.Op) (*engine.Array, error) { return accumulate.Histogram(op, inner, bins, low, high) })
}

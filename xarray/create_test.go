package xarray_test

import (
	"math"
	"slices"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// The expected values are NumPy's.
func TestCreationGivesNumPysValues(t *testing.T) {
	type celsius float32
	onEachMachine(t, func(t *testing.T) {
		for want, a := range map[string]*xp.Array{
			"float64 [2 1] [0 0]":      xp.Zeros(2.0, int8(1)),
			"bool [] [true]":           xp.Ones(xp.Bool),
			"int32 [2] [2 2]":          xp.Full(2.9, []int{2}, xp.Int32),
			"complex128 [1] [(0+2i)]":  xp.Full(2i, 1),
			"int64 [2 2] [1 2 1 2]":    xp.Full([]int{1, 2}, 2, 2),
			"int8 [2 3] [1 0 0 0 1 0]": xp.Eye(2, 3, xp.Int8, xp.Split(1)),
			"int64 [3] [10 7 4]":       xp.Arange(10, 1, -3),
			"uint64 [2] [9223372036854775808 9223372036854775810]": xp.Arange(uint64(1)<<63, uint64(1)<<63+3, 2),
			"int64 [1] [5]":       xp.Arange(5, 4, -7),
			"int16 [0] []":        xp.Arange(5, 4, 7, xp.Int16),
			"int64 [0] []":        xp.Arange(5, 2),
			"uint8 [3] [5 3 1]":   xp.Arange(5, 0, -2, xp.Uint8),
			"int64 [4] [0 0 0 0]": xp.Arange(0, 2, 0.5, xp.Int64),
			"float32 [4] [1 1.3 1.5999999 1.8999999]":                 xp.Arange(1, 2, 0.3, xp.Float32),
			"float64 [4] [0 0.1 0.2 0.30000000000000004]":             xp.Arange(0, 0.4, 0.1),
			"int64 [2] [-9223372036854775808 -1]":                     xp.Arange(math.MinInt64, math.MaxInt64-1, math.MaxInt64),
			"float64 [4] [0 0.3333333333333333 0.6666666666666666 1]": xp.Linspace(0, 1, 4),
			"int64 [4] [-3 -1 0 2]":                                   xp.Linspace(-2.5, 2, 4, xp.Int64),
			"float64 [1] [3]":                                         xp.Linspace(3, 9, 1),
			"float32 [2 1] [1.5 -2]":                                  xp.From([][1]celsius{{1.5}, {-2}}),
			"float64 [2 2] [1 2.5 1 4]":                               xp.From([]any{[]any{1, 2.5}, []any{true, uint8(4)}}),
			"int16 [3 2] [1 2 3 4 5 6]":                               xp.From([][]int{{1, 2, 3}, {4, 5, 6}}, -1, 2, xp.Int16),
			"int32 [0 0] []":                                          xp.From([][]int32{}),
			"uint64 [] [18446744073709551615]":                        xp.From(uint64(math.MaxUint64)),
			"float32 [3] [0 0 0]":                                     xp.Zeros(xp.Like(xp.Arange(3)), xp.Float32),
			"int64 [1 2] [1 1]":                                       xp.Ones(xp.Like(xp.Arange(3)), 1, 2),
			"float64 [3] [0 1 0.5]":                                   xp.FromBlocks([]*xp.Array{xp.Arange(2, xp.On(0)), xp.Full(0.5, 1, xp.On(xp.Host))}, -1),
		} {
			prints(t, want, a.DType(), a.Shape(), a.Values())
		}
	})
}

func TestBadCreationNamesItsFault(t *testing.T) {
	nested := []any{nil}
	nested[0] = nested
	refuses(t, func() { xp.Zeros(3, -4) }, "Zeros", "-4")
	refuses(t, func() { xp.Zeros(2.5) }, "2.5")
	refuses(t, func() { xp.Zeros(math.NaN()) }, "NaN")
	refuses(t, func() { xp.Zeros(1e30) }, "1e+30", "overflows")
	refuses(t, func() { xp.Zeros(1<<40, 1<<40) }, "1099511627776", "overflows")
	refuses(t, func() { xp.Zeros(slices.Repeat([]int{1}, 33)) }, "limit of 32")
	refuses(t, func() { xp.Zeros("3") }, "string")
	refuses(t, func() { xp.Zeros(2, []int{3}) }, "[3]")
	refuses(t, func() { xp.Zeros(2, xp.DType(99)) }, "99")
	refuses(t, func() { xp.Zeros(2, xp.Seeded(1)) }, "seed")
	refuses(t, func() { xp.Ones(1e12) }, "out of memory", ":0", "1.8 TiB")
	refuses(t, func() { xp.Full(300, 2, xp.Uint8) }, "300", "uint8")
	refuses(t, func() { xp.Full(math.NaN(), 2, xp.Int64) }, "NaN")
	refuses(t, func() { xp.Full(xp.Float32, 2) }, "float32")
	refuses(t, func() { xp.Eye(1, 2, 3) }, "[1 2 3]")
	refuses(t, func() { xp.Arange() }, "0 numbers")
	refuses(t, func() { xp.Arange(0, 5, 0) }, "step")
	refuses(t, func() { xp.Arange(math.Inf(1)) }, "Inf")
	refuses(t, func() { xp.Arange(math.MinInt64, math.MaxInt64) }, "overflows")
	refuses(t, func() { xp.From([][]int{{1, 2}, {3}}) }, "ragged", "[1]")
	refuses(t, func() { xp.From([]any{1, []int{2}}) }, "[1]")
	refuses(t, func() { xp.From([]string{"1"}) }, "string")
	refuses(t, func() { xp.From(nil) }, "nil")
	refuses(t, func() { xp.From(nested) }, "nested")
	refuses(t, func() { xp.From([]int{1, -1}, xp.Uint8) }, "-1", "uint8")
	refuses(t, func() { xp.From([]complex128{1}, xp.Float64) }, "imaginary")
	refuses(t, func() { xp.From([]int{1, 2, 3}, 2, 2) }, "[3]", "[2 2]")
	refuses(t, func() { xp.From(slices.Repeat([][]int{make([]int, 1e6)}, 1e6)) }, "memory")
	refuses(t, func() { xp.FromBlocks(nil, 0) }, "no blocks")
	refuses(t, func() { xp.FromBlocks([]*xp.Array{xp.Zeros(8)}, 0) }, "[0 1 2 3]")
	refuses(t, func() { xp.FromBlocks([]*xp.Array{xp.Zeros(1, 2), xp.Zeros(1, 3)}, 0) }, "[1 2]", "[1 3]")
}

func TestValuesSurviveTheTripThroughSeveralSlabs(t *testing.T) {
	values := make([]int32, 3000*3001)
	for i := range values {
		values[i] = int32(i)
	}
	a := xp.From(values, 3000, 3001, xp.Split(1))
	same(t, "there and back", slices.Equal(a.Values().([]int32), values), true)
	turned := a.T().Float64s()
	prints(t, "3001 1 9.002999e+06", turned[1], turned[3000], turned[len(turned)-1])
}

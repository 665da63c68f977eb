package xarray_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestRandomValuesDependOnTheSeedAlone(t *testing.T) {
	draws := map[string]bool{}
	onEachMachine(t, func(t *testing.T) {
		for _, layout := range []xp.Layout{xp.Split(0), xp.Split(-1), xp.Replicated(), xp.On(xp.Host)} {
			xp.Seed(5)
			refuses(t, func() { xp.Rand(3, xp.Int32) }, "int32") // a call that fails draws nothing
			xp.Rand(3, xp.Seeded(9))
			draws[fmt.Sprint(
				xp.Rand(7, 9, layout).Float64s(), xp.Rand(7, 9, xp.Float16, layout).Float64s(), xp.RandInt(-5, 1e15, 40, layout).Ints(),
				xp.Permutation(30, layout).Ints(), xp.Permutation(3000, layout).Ints(), xp.Arange(2500, layout).Shuffle().Ints(),
			)] = true
		}
	})
	same(t, "different outcomes", len(draws), 1)
	same(t, "a seed of the call's own", xp.Equal(xp.Rand(9, xp.Seeded(1)), xp.Rand(9, xp.Seeded(1))), true)
	same(t, "two calls", xp.Equal(xp.Rand(9), xp.Rand(9)), false)
}

func TestRandomValuesHaveTheirDistributions(t *testing.T) {
	const n = 200_000
	near := func(what string, got, want, deviation float64) {
		if math.Abs(got-want) > 5*deviation/math.Sqrt(n) {
			t.Errorf("%s is %g, want %g", what, got, want)
		}
	}
	xp.Seed(1)
	for _, dtype := range []xp.DType{xp.Float16, xp.Float32, xp.Float64} {
		u, z := xp.Rand(n, dtype).AsType(xp.Float64), xp.Randn(n, dtype).AsType(xp.Float64)
		near("the uniform mean", u.Mean().Float(), 0.5, 0.3)
		same(t, "within [0, 1)", u.Min().Float() >= 0 && u.Max().Float() < 1, true)
		near("the normal mean", z.Mean().Float(), 0, 1)
		near("the normal variance", z.Pow(2).Mean().Float(), 1, 1.5)
		near("the normal tails", z.Abs().Gt(2).Mean().Float(), 0.0455, 0.21)
	}
	same(t, "bfloat16 stays below 1", xp.Rand(n, xp.BFloat16).Max().Float(), 255.0/256)
	dice := xp.RandInt(1, 7, n, xp.Uint8)
	prints(t, "1 6", dice.Min().Int(), dice.Max().Int())
	near("the sixes", dice.Eq(6).Mean().Float(), 1.0/6, 0.38)
	near("the widest range", xp.RandInt(math.MinInt64, math.MaxInt64, n).Lt(0).Mean().Float(), 0.5, 0.5)
	refuses(t, func() { xp.RandInt(5, 5, 1) }, "5")
	refuses(t, func() { xp.RandInt(0, 257, 1, xp.Uint8) }, "256", "uint8")
	refuses(t, func() { xp.Permutation(200, xp.Int8) }, "199", "int8")
}

func TestShuffleKeepsRowsWholeAndLosesNone(t *testing.T) {
	onEachMachine(t, func(t *testing.T) {
		for _, n := range []int{0, 1, 5, 1024, 1025, 4097} {
			for _, layout := range []xp.Layout{xp.Split(0), xp.Split(1), xp.Split(0, 1), xp.Replicated()} {
				a := xp.Arange(3*n).Reshape(n, 3).Reshard(layout)
				b := a.Shuffle(xp.Seeded(int64(n)))
				same(t, "the blocks", where(b), where(a))
				same(t, "whole rows", xp.Equal(b.Sub(b.Slice(":, :1")), a.Mod(3)), true)
				same(t, "the elements", slices.Equal(slices.Sorted(slices.Values(b.Ints())), a.Ints()), true)
				same(t, "the order changed", xp.Equal(a, b), n < 2)
			}
		}
	})
	refuses(t, func() { xp.From(1).Shuffle() }, "no axis")
	refuses(t, func() { xp.Ones(3).Shuffle(7) }, "Seeded")
}

func TestShortShufflesAreUniform(t *testing.T) {
	const draws, orders = 2400, 24
	counts, a := map[string]float64{}, xp.Arange(4, xp.On(0))
	for seed := range int64(draws) {
		counts[fmt.Sprint(a.Shuffle(xp.Seeded(seed)).Ints())]++
	}
	chiSquare := 0.0
	for _, count := range counts {
		excess := count - draws/orders
		chiSquare += excess * excess / (draws / orders)
	}
	if len(counts) != orders || chiSquare > 50 { // the 99.9th percentile, for 23 degrees of freedom
		t.Errorf("%d orders, with χ² = %.1f", len(counts), chiSquare)
	}
}

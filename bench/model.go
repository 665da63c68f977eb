//go:build ignore

// Command model prints the measured time of some kernels beside the modelled one, as a Markdown table:
//
//	xrepl run --devices gpu:1 bench/model.go [-log2 N]
//
// Each measured figure is the median of five batches, after a warm-up.
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"time"

	xp "github.com/xrepl-go/xrepl/xarray"
)

var power = flag.Int("log2", 28, "the largest arrays hold 2^log2 float32 values; an even number from 16")

// operands are random: three vectors, and a square matrix of as many values.
type operands struct{ a, b, c, m *xp.Array }

func draw(log2 int) operands {
	vector := func() *xp.Array { return xp.Rand(1<<log2, xp.Float32).Eval() }
	return operands{vector(), vector(), vector(), xp.Rand(1<<(log2/2), 1<<(log2/2), xp.Float32).Eval()}
}

func saxpy(i int, y, x []float32, a float32) { y[i] += a * x[i] }

var rows = []struct {
	name string
	work func(o operands) *xp.Array
}{
	{"copy", func(o operands) *xp.Array { return o.a.Copy() }},
	{"`a+b`", func(o operands) *xp.Array { return o.a.Add(o.b) }},
	{"`a*b+c`", func(o operands) *xp.Array { return o.a.Mul(o.b).Add(o.c) }},
	{"`sum(sqrt(a*a+b*b)*c)`", func(o operands) *xp.Array { return o.a.Mul(o.a).Add(o.b.Mul(o.b)).Sqrt().Mul(o.c).Sum() }},
	{"sum", func(o operands) *xp.Array { return o.a.Sum() }},
	{"exp", func(o operands) *xp.Array { return o.a.Exp() }},
	{"transposed copy", func(o operands) *xp.Array { return o.m.T().Copy() }},
	{"5-point stencil", func(o operands) *xp.Array {
		return o.m.Slice(":-2, 1:-1").Add(o.m.Slice("2:, 1:-1")).Add(o.m.Slice("1:-1, :-2")).Add(o.m.Slice("1:-1, 2:")).Mul(0.25)
	}},
	{"fill", func(o operands) *xp.Array { return xp.Ones(o.a.Size(), xp.Float32) }},
	{"`a > b`", func(o operands) *xp.Array { return o.a.Gt(o.b) }},
	{"to float64", func(o operands) *xp.Array { return o.a.AsType(xp.Float64) }},
	{"`a[1:] - a[:-1]`", func(o operands) *xp.Array { return o.a.Slice("1:").Sub(o.a.Slice(":-1")) }},
	{"`a[::2] + 1`", func(o operands) *xp.Array { return o.a.Slice("::2").Add(1) }},
	{"`m + m[0]`", func(o operands) *xp.Array { return o.m.Add(o.m.Slice(0)) }},
	{"sums of rows", func(o operands) *xp.Array { return o.m.Sum(1) }},
	{"sums of columns", func(o operands) *xp.Array { return o.m.Sum(0) }},
	{"saxpy by `For`", func(o operands) *xp.Array { xp.For(o.c.Size(), saxpy, o.c, o.b, float32(1e-3)); return o.c }},
	{"cumsum", func(o operands) *xp.Array { return o.a.CumSum() }},
}

// compare returns a cell of the table: the milliseconds of one call, measured and modelled, and the error of the latter.
func compare(batch int, call func() *xp.Array) string {
	xp.Collect()
	step := func() { call().Eval() }
	if out := call(); out.Blocks()[0].State == xp.Pending { // the driver takes longer to allocate a result than a short kernel to fill it
		out.Eval()
		step = func() { out.Set(call()) }
	}
	xp.Sync()
	time.Sleep(20 * time.Millisecond) // a GPU stays busy after memory has been given back to it
	var times []float64
	var modelled float64
	for range 7 {
		s := xp.Measure(func() {
			for range batch {
				step()
			}
		})
		times, modelled = append(times, s.Elapsed.Seconds()*1e3/float64(batch)), s.Modeled.Seconds()*1e3/float64(batch)
	}
	slices.Sort(times[2:])
	return fmt.Sprintf("%.3g, %.3g (%+.0f%%)", times[4], modelled, 100*(modelled/times[4]-1))
}

func main() {
	if flag.Parse(); *power < 16 || *power%2 != 0 {
		log.Fatal("usage: model.go [-log2 N], with an even N from 16")
	}
	fmt.Printf("%s: milliseconds measured, milliseconds modelled (its error)\n\n", xp.Devices()[0].Model)
	fmt.Printf("| Work | 2^%d float32 | 2^%d | 2^%d |\n|---|---|---|---|\n", *power, *power-2, *power-4)
	sizes := []operands{draw(*power), draw(*power - 2), draw(*power - 4)}
	for _, r := range rows {
		fmt.Printf("| %s |", r.name)
		for _, o := range sizes {
			fmt.Printf(" %s |", compare(10, func() *xp.Array { return r.work(o) }))
		}
		fmt.Println()
	}

	side := 1 << (*power/2 - 1)
	fmt.Printf("\n| Product | %d² | %d² |\n|---|---|---|\n", side, side/2)
	for _, dtype := range []xp.DType{xp.Float16, xp.Float32, xp.Float64} {
		fmt.Printf("| %v |", dtype)
		for _, n := range []int{side, side / 2} {
			m := xp.Rand(n, n, xp.Float32).AsType(dtype).Eval()
			fmt.Printf(" %s |", compare(2, func() *xp.Array { return m.MatMul(m) }))
		}
		fmt.Println()
	}
}

// Command bench times array operations through the public API, by the method of peers_gpu.py: each figure
// is the median of five batches, and a batch is several calls and one wait, after a warm-up call.
// It runs under xrepl, so that the interpreter's cost is in the figures.
package main

import (
	"flag"
	"fmt"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

var (
	power = flag.Int("log2", 28, "the arrays hold 2^log2 float32 values; it must be even")
	steps = flag.Int("steps", 0, "run only a loop of that many steps, and report its memory")
)

func timed(label string, batch int, call func()) {
	if flag.NArg() > 0 && !slices.Contains(flag.Args(), label) {
		return
	}
	call()
	xp.Sync()
	var times []float64
	for range 5 {
		start := time.Now()
		for range batch {
			call()
		}
		xp.Sync()
		times = append(times, time.Since(start).Seconds()/float64(batch))
	}
	slices.Sort(times)
	name := fmt.Sprintf("xrepl %s:%d", xp.Devices()[0].Name[:3], xp.NumDevices())
	fmt.Printf("%-14s%-26s%10.4f ms\n", name, label, times[2]*1e3)
}

func random(shape ...int) *xp.Array { return xp.Rand(shape, xp.Float32).Eval() }

// total adds everything up on one device. On several, Sum alone would leave a contribution on each.
func total(a *xp.Array) {
	if sum := a.Sum(); xp.NumDevices() > 1 {
		_ = sum.Reshard(xp.On(0))
	}
}

func operations(n, side int) {
	a, b, c, small := random(n), random(n), random(n), random(1024)
	timed("copy", 10, func() { _ = a.Copy() })
	timed("a+b", 10, func() { a.Add(b).Eval() })
	timed("a*b+c", 10, func() { a.Mul(b).Add(c).Eval() })
	timed("sum(sqrt(a*a+b*b)*c)", 10, func() { total(a.Mul(a).Add(b.Mul(b)).Sqrt().Mul(c)) })
	timed("sum", 10, func() { total(a) })
	timed("shuffle", 2, func() { _ = a.Shuffle() })
	timed("a[a>0.5]", 3, func() { _ = a.Filter(a.Gt(0.5)) })
	timed("1024 values, a+a", 2000, func() { small.Add(small).Eval() })
	order := xp.Permutation(n).Eval()
	timed("a[perm]", 3, func() { _ = a.Take(order) })
	m := random(side, side)
	timed("transpose copy", 10, func() { _ = m.T().Copy() })
	timed("5-point stencil", 10, func() {
		m.Slice(":-2, 1:-1").Add(m.Slice("2:, 1:-1")).Add(m.Slice("1:-1, :-2")).Add(m.Slice("1:-1, 2:")).Mul(0.25).Eval()
	})
}

// algorithms times the operations that rest on a device's routines.
func algorithms(n, side int) {
	a := random(n)
	timed("cumsum", 10, func() { _ = a.CumSum() })
	timed("sort", 3, func() { _ = a.Sort() })
	square := random(side/2, side/2)
	timed(fmt.Sprint("matmul ", side/2), 2, func() { _ = square.MatMul(square) })
	cube := randomCube()
	timed(fmt.Sprintf("fftn %d^3 complex64", cube.Len()), 3, func() { _ = cube.FFT() })
}

// randomCube has about as many bytes as the other arrays.
func randomCube() *xp.Array {
	edge := 1 << ((*power - 1) / 3)
	return xp.Complex(random(edge, edge, edge), random(edge, edge, edge)).Eval()
}

// exchanges times what moves among several devices, each beside the plain copy that it is judged by.
func exchanges(n, side int) {
	rows := random(side, side)
	timed("rows to columns", 10, func() { _ = rows.Reshard(xp.Split(1)) })

	cube := randomCube().Reshard(xp.Pencil(1, 2))
	timed("copy of the cube", 10, func() { _ = cube.Copy() })
	timed("pencils", 10, func() { _ = cube.Reshard(xp.Pencil(0, 2)) })
	timed("pencils, reordered", 10, func() { _ = cube.Reshard(xp.Pencil(0, 2).Order(2, 0, 1)) })

	twice := random(2 * n)
	timed("copy of twice as much", 10, func() { _ = twice.Copy() })
	timed("all-reduce", 10, func() { _ = collective.AllReduce(rows, "sum") })
	timed("all-reduce, ring", 10, func() { _ = collective.AllReduce(rows, "sum", collective.Ring()) })
	timed("all-reduce, tree", 10, func() { _ = collective.AllReduce(rows, "sum", collective.Tree()) })
}

// tasks spawns empty tasks, and waits for them.
func tasks(count int, options ...xp.TaskOption) {
	for range count {
		xp.Spawn(func(*xp.Task) {}, options...)
	}
	if err := xp.WaitAll(); err != nil {
		panic(err)
	}
}

func scheduling() {
	a := xp.Zeros(4, xp.On(0)).Eval()
	timed("10,000 tasks", 1, func() { tasks(10_000) })
	timed("100,000 tasks", 1, func() { tasks(100_000) })
	timed("100,000 tasks in a chain", 1, func() { tasks(100_000, xp.InOut(a)) })
}

func loop(n int) {
	a, start := xp.Zeros(n, xp.Float32), time.Now()
	for range *steps {
		a = a.Add(1).Eval()
	}
	value, peak := a.Min().Float(), int64(0)
	for device := range xp.NumDevices() {
		peak += xp.Memory(device).Peak
	}
	fmt.Printf("%v steps of a = a.Add(1).Eval() on %d MiB over %d devices: %.3f ms a step, %.2f GiB at the peak\n",
		value, a.Bytes()>>20, xp.NumDevices(), time.Since(start).Seconds()*1e3/float64(*steps), float64(peak)/(1<<30))
}

func main() {
	flag.Parse()
	if *steps > 0 {
		loop(1 << *power)
		return
	}
	operations(1<<*power, 1<<(*power/2))
	algorithms(1<<*power, 1<<(*power/2))
	if xp.NumDevices() > 1 {
		exchanges(1<<*power, 1<<(*power/2))
		scheduling()
	}
}

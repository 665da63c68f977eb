package xarray_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// productByLoops is numpy.matmul of flat values.
func productByLoops(a, b []int, left, right []int) (shape, values []int) {
	rows, columns := len(left) > 1, len(right) > 1
	if !rows {
		left = []int{1, left[0]}
	}
	if !columns {
		right = []int{right[0], 1}
	}
	for len(left) < len(right) {
		left = append([]int{1}, left...)
	}
	for len(right) < len(left) {
		right = append([]int{1}, right...)
	}
	axes := len(left) - 2
	m, k, n := left[axes], left[axes+1], right[axes+1]
	shape, values = slices.Clone(left[:axes]), []int{}
	for axis, length := range shape {
		if length == 1 {
			shape[axis] = right[axis]
		}
	}
	for _, index := range indices(slices.Concat(shape, []int{m, n})) {
		first, second, sum := 0, 0, 0
		for axis, i := range index[:axes] {
			first, second = first*left[axis]+i%left[axis], second*right[axis]+i%right[axis]
		}
		for l := range k {
			sum += a[(first*m+index[axes])*k+l] * b[(second*k+l)*n+index[axes+1]]
		}
		values = append(values, sum)
	}
	if rows {
		shape = append(shape, m)
	}
	if columns {
		shape = append(shape, n)
	}
	return shape, values
}

// drawFactor returns a view of that shape, in any layout and condition, and its values.
func drawFactor(t *rapid.T, shape []int, dtype xp.DType) (*xp.Array, []int) {
	order := rapid.Permutation([]int{0, 1, 2, 3}[:len(shape)]).Draw(t, "order")
	base, index := make([]int, len(shape)), make([]any, len(shape))
	for axis, length := range shape {
		step := rapid.SampledFrom([]int{1, 1, 1, 2, -1}).Draw(t, "step")
		base[order[axis]], index[axis] = length*max(step, 1), xp.R(xp.End, xp.End, step)
	}
	a := drawArray(t, base, -3, 3).AsType(dtype)
	switch rapid.IntRange(0, 5).Draw(t, "condition") {
	case 0:
		a.Acquire(rapid.IntRange(0, xp.NumDevices()-1).Draw(t, "owner"))
	case 1:
		a.Fetch(rapid.IntRange(0, xp.NumDevices()-1).Draw(t, "reader"))
	case 2:
		a = a.WithMode(xp.PartialSum)
	}
	a = a.Transpose(order...).Slice(index...)
	return a, a.Ints()
}

func drawFactorShapes(t *rapid.T) (left, right []int) {
	length := rapid.SampledFrom([]int{3, 4, 2, 5, 7, 1, 3, 4, 2, 5, 1, 0})
	m, k, n := length.Draw(t, "m"), length.Draw(t, "k"), length.Draw(t, "n")
	batch := []int{min(length.Draw(t, "outer"), 2), min(length.Draw(t, "inner"), 3)}
	shapeOf := func(rows, columns int) []int {
		shape := append(slices.Clone(batch), rows, columns)
		if axis := rapid.IntRange(0, 4).Draw(t, "broadcast"); axis < len(batch) {
			shape[axis] = 1
		}
		if rank := rapid.SampledFrom([]int{2, 2, 1, 3, 4}).Draw(t, "rank"); rank > 1 {
			return shape[len(shape)-rank:]
		}
		return []int{k}
	}
	return shapeOf(m, k), shapeOf(k, n)
}

func TestMatMulAgreesWithLoopsOnAnyLayoutAndView(t *testing.T) {
	types := [][3]xp.DType{
		{xp.Float32, xp.Float32, xp.Float32}, {xp.Int64, xp.Int64, xp.Int64}, {xp.Float16, xp.Float16, xp.Float16}, {xp.Int64, xp.Float32, xp.Float64},
	}
	holds(t, func(t *rapid.T) {
		left, right := drawFactorShapes(t)
		dtypes := rapid.SampledFrom(types).Draw(t, "dtypes")
		a, first := drawFactor(t, left, dtypes[0])
		b, second := drawFactor(t, right, dtypes[1])
		shape, want := productByLoops(first, second, left, right)
		var spec []any
		if len(shape) > 0 && rapid.IntRange(0, 2).Draw(t, "placed") == 2 {
			spec = []any{drawLayout(t, shape)}
		}
		c := a.MatMul(b, spec...)
		if spec != nil {
			same(t, "the blocks", where(c), where(xp.Zeros(shape, spec[0])))
			same(t, "the layout", c.Layout().Equal(spec[0].(xp.Layout)), true)
		}
		prints(t, fmt.Sprint(dtypes[2], shape, want), c.DType(), c.Shape(), c.Ints())
		whole := xp.From(want, shape, xp.On(0))
		for i, block := range c.Fetch(xp.Host).Blocks() {
			index := make([]any, len(block.Ranges))
			for axis, r := range block.Ranges {
				index[axis] = r
			}
			same(t, "a block", c.Block(i).Ints(), whole.Slice(index...).Ints())
		}
	})
}

func TestMatMulLiesAndMovesAsItsOperandsSay(t *testing.T) {
	rows, columns, everywhere := xp.Split(0), xp.Split(1), xp.Replicated()
	grid := xp.Split(0, 1).Grid(2, 2)
	const byRows, byColumns = "0[0:2, 0:8] 1[2:4, 0:8] 2[4:6, 0:8] 3[6:8, 0:8]", "0[0:8, 0:2] 1[0:8, 2:4] 2[0:8, 4:6] 3[0:8, 6:8]"
	const onEach = "0[0:8, 0:8] 1[0:8, 0:8] 2[0:8, 0:8] 3[0:8, 0:8]"
	for _, c := range []struct {
		a, b   xp.Layout
		spec   []any
		blocks string
		mode   xp.Mode
		moved  int64 // elements
	}{
		{xp.On(2), xp.On(2), nil, "2[0:8, 0:8]", xp.Replica, 0},
		{everywhere, xp.On(2), nil, "2[0:8, 0:8]", xp.Replica, 0},
		{xp.On(1), xp.On(2), nil, "1[0:8, 0:8]", xp.Replica, 64},
		{everywhere, everywhere, nil, onEach, xp.Replica, 0},
		{rows, everywhere, nil, byRows, xp.Replica, 0},
		{rows.Sizes(5, 0, 3, 0), everywhere, nil, "0[0:5, 0:8] 1[5:5, 0:8] 2[5:8, 0:8] 3[8:8, 0:8]", xp.Replica, 0},
		{xp.Cyclic(0, 1), everywhere, nil, "0[0:8:4, 0:8] 1[1:8:4, 0:8] 2[2:8:4, 0:8] 3[3:8:4, 0:8]", xp.Replica, 0},
		{everywhere, columns, nil, byColumns, xp.Replica, 0},
		{columns, rows, nil, onEach, xp.PartialSum, 0},
		{xp.Cyclic(1, 1), xp.Cyclic(0, 1), nil, onEach, xp.PartialSum, 0},
		{everywhere, rows, nil, onEach, xp.PartialSum, 0},
		{xp.Split(0, xp.Whole), xp.Split(xp.Whole, 1), nil, "0[0:4, 0:4] 1[0:4, 4:8] 2[4:8, 0:4] 3[4:8, 4:8]", xp.Replica, 0},
		{rows, rows, nil, byRows, xp.Replica, 4 * 48},
		{rows, columns, nil, byRows, xp.Replica, 4 * 48},
		{columns, columns, nil, byColumns, xp.Replica, 4 * 48},
		{xp.Cyclic(0, 2).On(0, 1), xp.On(0), nil, "0[0:2, 0:8] 1[2:4, 0:8] 0[4:6, 0:8] 1[6:8, 0:8]", xp.Replica, 64},
		{grid, grid, nil, "0[0:4, 0:8] 1[0:4, 0:8] 2[4:8, 0:8] 3[4:8, 0:8]", xp.PartialSum, 16 + 32 + 32 + 16},
		{everywhere, everywhere, []any{columns}, byColumns, xp.Replica, 0},
		{columns, rows, []any{rows}, byRows, xp.Replica, 3 * 64},
	} {
		a, b := xp.Ones(8, 8, c.a).Eval(), xp.Ones(8, 8, c.b).Eval()
		var product *xp.Array
		s := xp.Measure(func() { product = a.MatMul(b, c.spec...) })
		what := fmt.Sprintf("%v by %v into %v", c.a, c.b, c.spec)
		same(t, what, fmt.Sprint(where(product), product.Mode(), s.Moved/8, s.HostMoved), fmt.Sprint(c.blocks, c.mode, c.moved, 0))
		same(t, what, product.Ints(), slices.Repeat([]int{8}, 64))
	}
}

func TestMatMulOnOneDeviceIsOneCallWithoutCopies(t *testing.T) {
	m, batch := xp.Ones(40, 40, xp.Float32, xp.On(0)).Eval(), xp.Ones(2, 3, 40, 40, xp.Float32, xp.On(0)).Eval()
	for i, pair := range [][2]*xp.Array{
		{m, m}, {m.T(), m}, {m, m.T()}, {m.Slice("::2, 1:9"), m.Slice("3:11, 5:")}, {m, m.Slice(":, 3")}, {m.Slice(":, 3"), m},
		{batch, m}, {m, batch}, {batch, batch.Transpose(0, 1, 3, 2)},
	} {
		s := xp.Measure(func() { pair[0].MatMul(pair[1]) })
		same(t, fmt.Sprint("the kernels and compilations of product ", i), [2]int{s.Kernels, s.Compiles}, [2]int{1, 0})
	}
}

func TestMatMulUsesSharedCopiesAndATasksDevice(t *testing.T) {
	a, b := xp.Ones(8, 8).Eval(), xp.Ones(8, 8).Eval()
	for device := range xp.NumDevices() {
		b.Fetch(device)
	}
	same(t, "moved", xp.Measure(func() { a.MatMul(b) }).Moved, 0)
	var c *xp.Array
	same(t, "the task", xp.Spawn(func(task *xp.Task) { c = task.Local(a).MatMul(task.Local(b)) }, xp.In(a, b), xp.Place(3)).Wait(), nil)
	prints(t, "3[0:8, 0:8] 512", where(c), c.Sum().Int())
}

func TestMatMulWorksWhereNoDeviceCanHoldAnArray(t *testing.T) {
	on(t, 8, 256<<10)
	rows, columns := xp.Split(0), xp.Split(1)
	for _, c := range []struct {
		m, k, n int
		a, b    xp.Layout
		dtype   xp.DType
		moved   int64 // elements, where each device lacks 7/8 of b
	}{
		{200, 200, 200, rows, rows, xp.Float64, 7 * 200 * 200},
		{200, 200, 200, rows, columns, xp.Int64, 7 * 200 * 200},
		{200, 200, 200, xp.Cyclic(0, 2), xp.Cyclic(1, 3), xp.Float64, 7 * 200 * 200},
		{200, 200, 200, columns, rows, xp.Float64, 0},
		{200, 200, 200, xp.Split(0, 1), xp.Split(0, 1), xp.Float64, 0},
		{8, 20000, 8, rows, rows, xp.Float16, 7 * 20000 * 8},
	} {
		xp.Collect()
		// The product of a[i, k] = u[i] and b[k, j] = (k mod 2) v[j] is u[i] v[j] K/2.
		u, v := xp.Arange(c.m).Mod(3).Slice(":, None"), xp.Arange(c.n).Mod(4).Sub(1)
		a := xp.Zeros(c.m, c.k, c.dtype, c.a).Set(u)
		b := xp.Zeros(c.k, c.n, c.dtype, c.b).Set(v)
		b.Slice("::2").Set(0)
		var product *xp.Array
		s := xp.Measure(func() { product = a.MatMul(b) })
		what := fmt.Sprint(c)
		if c.moved != 0 {
			same(t, "moved for "+what, s.Moved, c.moved*int64(c.dtype.Size()))
		}
		same(t, "through the host for "+what, s.HostMoved, 0)
		for i, got := range product.Ints() {
			same(t, what, got, i/c.n%3*(i%c.n%4-1)*c.k/2)
		}
	}
}

func TestMatMulKeepsEachDTypesRules(t *testing.T) {
	for _, l := range []xp.Layout{xp.On(0), xp.Split(-1).On(0, 1, 2)} {
		square := func(values any, dtype xp.DType) *xp.Array {
			m := xp.From(values, 2, 2, dtype, l)
			return m.MatMul(m)
		}
		// From NumPy.
		prints(t, "[-40 -66 112 12]", square([]int{100, 7, -8, 110}, xp.Int8).Ints())
		prints(t, "[true true false false]", square([]bool{true, true, false, false}, xp.Bool).Bools())
		prints(t, "[(5+0i) (2+2i) (3+3i) (7+0i)]", square([]complex128{1i, 2, 3, 1}, xp.Complex64).Complex128s())
		prints(t, "[NaN NaN 0 NaN]", square([]float64{0, math.Inf(1), 0, 0}, xp.Float64).Float64s())
		prints(t, "[9007199515875289 0 0 0]", square([]int{94906267, 0, 0, 0}, xp.Int64).Ints())

		truths := xp.Ones(2, 256, xp.Bool, l)
		prints(t, "[true true true true]", truths.MatMul(truths.T()).Bools())
		// In float16, 2049 + 2049 + 2049 rounds to 6148, but three rounded terms give 6144.
		halves := xp.Ones(2, 3*2049, xp.Float16, l)
		prints(t, "6148 6148", halves.MatMul(halves.T()).At(0, 0), halves.Slice(0).MatMul(halves.Slice(1)).Float())
	}
}

func TestMatMulRefusesWhatDoesNotMultiply(t *testing.T) {
	m := xp.Ones(2, 3)
	refuses(t, func() { m.MatMul(m) }, "MatMul", "[2 3]", "lengths 3 and 2")
	refuses(t, func() { m.MatMul(xp.From(2)) }, "needs an axis", "Mul")
	refuses(t, func() { xp.Ones(2, 3, 3).MatMul(xp.Ones(4, 3, 3)) }, "batches [2] and [4]")
	refuses(t, func() { m.MatMul(nil) }, "nil")
	refuses(t, func() { m.MatMul(m.T(), xp.Float32) }, "float32", "not a Layout")
	refuses(t, func() { m.MatMul(m.T(), xp.Split(2)) }, "axis 2")
	refuses(t, func() { xp.Ones(1e6, 1).MatMul(xp.Ones(1, 1e6)) }, "out of memory")
}

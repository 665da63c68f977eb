package xarray_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/intmath"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// drawDisplaced returns any view of an array in any layout, whose homes may be stale.
func drawDisplaced(t *rapid.T, shape []int, low, high int) (base, view model) {
	base = drawArray(t, shape, low, high)
	switch part, device := drawView(t, base), rapid.IntRange(0, xp.NumDevices()-1).Draw(t, "device"); rapid.IntRange(0, 4).Draw(t, "displaced") {
	case 3:
		part.Acquire(device)
	case 4:
		part.Evict(device)
	}
	return base, drawView(t, base)
}

// drawSample is drawDisplaced for an operand, which may be pending or partial too.
func drawSample(t *rapid.T, shape []int, low, high int) model {
	_, m := drawDisplaced(t, shape, low, high)
	switch rapid.IntRange(0, 4).Draw(t, "condition") {
	case 3:
		m.Array = m.Add(0)
	case 4:
		m.Array = m.WithMode(xp.PartialSum)
	}
	return m
}

// linesOf groups the numbers of a shape's elements by their indices on all but some axes.
func linesOf(shape, axes []int) (lines [][]int, kept []int) {
	kept = slices.Clone(shape)
	for _, axis := range axes {
		kept[axis] = 1
	}
	lines = make([][]int, size(kept))
	for n, index := range indices(shape) {
		line := 0
		for axis, length := range kept {
			line = line*length + index[axis]%length
		}
		lines[line] = append(lines[line], n)
	}
	return lines, kept
}

// drawOneAxis returns the arguments of a call that takes one axis or none, and the axes that it then covers.
func drawOneAxis(t *rapid.T, m model) (given, axes []int) {
	axis := rapid.IntRange(-1, len(m.shape)-1).Draw(t, "axis")
	if axis < 0 {
		return nil, intmath.Counting(len(m.shape))
	}
	return []int{axis - len(m.shape)}, []int{axis}
}

func TestScansAgreeWithLoops(t *testing.T) {
	holds(t, func(t *rapid.T) {
		m := drawSample(t, drawShape(t), -3, 3)
		given, axes := drawOneAxis(t, m)
		lines, _ := linesOf(m.shape, axes)
		sums, products := m.values(), m.values()
		for _, line := range lines {
			for i := 1; i < len(line); i++ {
				sums[line[i]] += sums[line[i-1]]
				products[line[i]] *= products[line[i-1]]
			}
		}
		replicasHold(t, m.CumProd(given...), products)
		replicasHold(t, m.AsType(xp.Float32).CumSum(given...), sums)
		got := m.CumSum(given...)
		if same(t, "sums", got.Ints(), sums); given != nil {
			same(t, "blocks", where(got), where(m.Array))
		}
	})
}

func TestArgMinAndArgMaxFindTheFirstExtreme(t *testing.T) {
	holds(t, func(t *rapid.T) {
		m := drawSample(t, drawShape(t), -2, 2)
		given, axes := drawOneAxis(t, m)
		if slices.ContainsFunc(axes, func(axis int) bool { return m.shape[axis] == 0 }) {
			same(t, "refused", xp.Try(func() { m.ArgMin(given...) }) != nil, true)
			return
		}
		lines, kept := linesOf(m.shape, axes)
		least, greatest := []int{}, []int{}
		for _, line := range lines {
			for i, n := range line {
				line[i] = m.cells[n].value
			}
			least, greatest = append(least, slices.Index(line, slices.Min(line))), append(greatest, slices.Index(line, slices.Max(line)))
		}
		replicasHold(t, m.ArgMin(given...), least)
		got := m.ArgMax(append(given, xp.KeepDims)...)
		same(t, "shape and mode", []any{got.Shape(), got.Mode()}, []any{append([]int{}, kept...), xp.Replica})
		replicasHold(t, got, greatest)
	})
}

func TestVariancesAndNormsAgreeWithLoops(t *testing.T) {
	holds(t, func(t *rapid.T) {
		m := drawSample(t, drawShape(t), -9, 9)
		axes := rapid.Permutation(intmath.Counting(len(m.shape))).Draw(t, "axes")
		axes = axes[:rapid.IntRange(min(1, len(axes)), len(axes)).Draw(t, "count")]
		lines, _ := linesOf(m.shape, axes)
		variances, norms := m.Var(axes...).Float64s(), m.Norm(axes...).Float64s()
		same(t, "sizes", []int{len(variances), len(norms)}, []int{len(lines), len(lines)})
		for i, line := range lines {
			sum, squares, n := 0, 0, len(line)
			for _, at := range line {
				sum, squares = sum+m.cells[at].value, squares+m.cells[at].value*m.cells[at].value
			}
			want := float64(n*squares-sum*sum) / float64(n*n)
			if math.Abs(variances[i]-want) > 1e-12 || math.IsNaN(variances[i]) != (n == 0) {
				t.Fatalf("variance %d: got %v, want %v", i, variances[i], want)
			}
			same(t, "norm", norms[i], math.Sqrt(float64(squares)))
		}
	})
}

func TestAddAtAgreesWithLoops(t *testing.T) {
	holds(t, func(t *rapid.T) {
		base, a := drawDisplaced(t, drawShape(t), -9, 9)
		axis := rapid.IntRange(0, 2).Draw(t, "axis") % max(1, len(a.shape))
		if len(a.shape) == 0 || a.shape[axis] == 0 {
			return
		}
		named := rapid.SampledFrom([][]int{{3}, {30}, {7, 6}, {2, 2}, {}, {0}}).Draw(t, "index")
		index := drawSample(t, named, -a.shape[axis], a.shape[axis]-1)
		shape := slices.Concat(a.shape[:axis], index.shape, a.shape[axis+1:])
		values := drawOperand(t, shape, []model{base})
		added := map[*cell]int{}
		for _, at := range indices(shape) {
			row := index.at(at[:axis+len(index.shape)]).value
			added[a.at(slices.Concat(at[:axis], []int{(row + a.shape[axis]) % a.shape[axis]}, at[axis+len(index.shape):]))] += values.at(at).value
		}
		before, old := base.Add(0), base.values()
		a.AddAt(index.Array, values.Array, axis)
		for c, sum := range added {
			c.value += sum
		}
		replicasHold(t, base.Array, base.values())
		same(t, "an earlier reader", before.Ints(), old)
	})
}

func TestCountsAgreeWithLoops(t *testing.T) {
	holds(t, func(t *rapid.T) {
		m, least := drawSample(t, drawShape(t), 0, 8), rapid.IntRange(0, 10).Draw(t, "least length")
		counts, bins := make([]int, max(least, slices.Max(append(m.values(), -1))+1)), make([]int, 3)
		for _, value := range m.values() {
			if counts[value]++; value >= 1 && value <= 7 {
				bins[min((value-1)/2, 2)]++
			}
		}
		replicasHold(t, m.Histogram(3, 1, 7), bins)
		if len(m.shape) == 1 {
			replicasHold(t, m.BinCount(least), counts)
		}
	})
}

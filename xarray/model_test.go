package xarray_test

import (
	"iter"
	"maps"
	"pgregory.net/rapid"
	"slices"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// cell is one element of the brute-force model, with the devices on which it belongs and is valid.
type cell struct {
	value        int
	homes, valid map[int]bool
}

// model is an array beside what it should hold: a flat Go slice, whose cells its views share.
type model struct {
	*xp.Array
	shape []int
	cells []*cell
}

func size(shape []int) int {
	n := 1
	for _, length := range shape {
		n *= length
	}
	return n
}

// indices yields every index of a shape in row-major order, with its number.
func indices(shape []int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		for n := range size(shape) {
			index, rest := make([]int, len(shape)), n
			for axis := len(shape) - 1; axis >= 0; axis-- {
				index[axis], rest = rest%shape[axis], rest/shape[axis]
			}
			if !yield(n, index) {
				return
			}
		}
	}
}

// at returns the cell that an index of a shape to which m broadcasts reads.
func (m model) at(index []int) *cell {
	n := 0
	for axis, length := range m.shape {
		n = n*length + min(index[len(index)-len(m.shape)+axis], length-1)
	}
	return m.cells[n]
}

func (m model) values() []int {
	values := []int{}
	for _, c := range m.cells {
		values = append(values, c.value)
	}
	return values
}

// holders returns the devices whose blocks have an index.
func holders(blocks []xp.Block, index []int) map[int]bool {
	devices := map[int]bool{}
	for _, b := range blocks {
		inside := true
		for axis, r := range b.Ranges {
			inside = inside && index[axis] >= r.Start && index[axis] < r.Stop && (index[axis]-r.Start)%r.Step == 0
		}
		if inside {
			devices[b.Device] = true
		}
	}
	return devices
}

// newModel pairs a new array with the values that it should have.
func newModel(a *xp.Array, shape []int, value func(index []int) int) model {
	m, blocks := model{a, shape, nil}, a.Blocks()
	for _, index := range indices(shape) {
		m.cells = append(m.cells, &cell{value(index), holders(blocks, index), holders(blocks, index)})
	}
	return m
}

func (m model) check(t *rapid.T) {
	t.Helper()
	same(t, "shape", m.Shape(), append([]int{}, m.shape...))
	same(t, "values in "+where(m.Array), m.Ints(), m.values())
}

// view returns the model of a view, given the index of m that each of its own shows.
func (m model) view(a *xp.Array, shape []int, source func(index []int) []int) model {
	v := model{a, shape, nil}
	for _, index := range indices(shape) {
		v.cells = append(v.cells, m.at(source(index)))
	}
	return v
}

func drawShape(t *rapid.T) []int {
	length := rapid.SampledFrom([]int{5, 7, 2, 3, 4, 9, 12, 1, 6, 8, 0})
	return rapid.SliceOfN(length, rapid.SampledFrom([]int{1, 1, 1, 2, 0}).Draw(t, "least axes"), 3).Draw(t, "shape")
}

// drawArray returns an array of that shape in any layout, with values from low to high.
func drawArray(t *rapid.T, shape []int, low, high int) model {
	values := rapid.SliceOfN(rapid.IntRange(low, high), size(shape), size(shape)).Draw(t, "values")
	next := -1
	return newModel(xp.From(values, shape, drawLayout(t, shape)), shape, func([]int) int { next++; return values[next] })
}

// drawView returns any view of m.
func drawView(t *rapid.T, m model) model {
	switch rapid.IntRange(0, 4).Draw(t, "view") {
	case 0:
		return m
	case 1:
		order := rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6, 7}[:len(m.shape)]).Draw(t, "order")
		shape := make([]int, len(order))
		for i, axis := range order {
			shape[i] = m.shape[axis]
		}
		return m.view(m.Transpose(order...), shape, func(index []int) []int {
			source := make([]int, len(index))
			for i, axis := range order {
				source[axis] = index[i]
			}
			return source
		})
	}
	lengths := slices.Clone(m.shape)
	for axis, length := range lengths {
		if length > 0 && rapid.IntRange(0, 4).Draw(t, "pick") == 4 {
			lengths[axis] = -1
		} else {
			lengths[axis] -= rapid.IntRange(0, length).Draw(t, "shorter")
		}
	}
	return drawSlice(t, m, lengths)
}

// drawSlice returns a slice of m with those lengths, at any place and step. -1 drops an axis.
func drawSlice(t *rapid.T, m model, lengths []int) model {
	var items []any
	shape, starts, steps := []int{}, make([]int, len(lengths)), make([]int, len(lengths))
	for axis, count := range lengths {
		step := rapid.IntRange(1, max(1, (m.shape[axis]-1)/max(1, count-1))).Draw(t, "step")
		reach := max(0, count-1) * step
		start := rapid.IntRange(0, max(0, m.shape[axis]-1-reach)).Draw(t, "start")
		switch {
		case count < 0:
			items = append(items, start-m.shape[axis])
		case count > 0 && rapid.IntRange(0, 3).Draw(t, "backwards") == 3:
			items = append(items, xp.R(start+reach, start-1-m.shape[axis], -step))
			start, step = start+reach, -step
		default:
			items = append(items, xp.R(start, start+reach+min(count, 1), step))
		}
		if starts[axis], steps[axis] = start, step; count >= 0 {
			shape = append(shape, count)
		}
	}
	return m.view(m.Slice(items...), shape, func(index []int) []int {
		source := slices.Clone(starts)
		for axis, count := range lengths {
			if count >= 0 {
				source[axis], index = source[axis]+steps[axis]*index[0], index[1:]
			}
		}
		return source
	})
}

// drawOperand returns an array that broadcasts to shape: a slice of one in pool if that is large enough.
func drawOperand(t *rapid.T, shape []int, pool []model) model {
	own := slices.Clone(shape)
	if rapid.IntRange(0, 4).Draw(t, "broadcast") == 4 {
		own = own[rapid.IntRange(0, len(own)).Draw(t, "fewer axes"):]
		for axis := range own {
			if rapid.Bool().Draw(t, "stretched") {
				own[axis] = 1
			}
		}
	}
	var fitting []model
	for _, m := range pool {
		if len(m.shape) < len(own) {
			continue
		}
		fits, extra := true, len(m.shape)-len(own)
		for axis, length := range m.shape {
			fits = fits && (axis < extra && length > 0 || axis >= extra && length >= own[axis-extra])
		}
		if fits {
			fitting = append(fitting, m)
		}
	}
	if len(fitting) == 0 || rapid.IntRange(0, 5).Draw(t, "fresh") == 5 {
		return drawArray(t, own, -9, 9)
	}
	m := fitting[rapid.IntRange(0, len(fitting)-1).Draw(t, "operand")]
	return drawSlice(t, m, slices.Concat(slices.Repeat([]int{-1}, len(m.shape)-len(own)), own))
}

// evict takes a cell off a device. The last valid copy goes to Host, or from Host to its homes.
func (c *cell) evict(device int) {
	delete(c.valid, device)
	switch {
	case len(c.valid) > 0:
	case device != xp.Host:
		c.valid[xp.Host] = true
	default:
		if c.valid = maps.Clone(c.homes); len(c.valid) > 1 {
			delete(c.valid, xp.Host)
		}
	}
}

// stateOn returns the state of some cells on a device.
func stateOn(cells []*cell, device int) xp.State {
	switch {
	case slices.ContainsFunc(cells, func(c *cell) bool { return !c.valid[device] }):
		return xp.Invalid
	case slices.ContainsFunc(cells, func(c *cell) bool { return len(c.valid) > 1 }):
		return xp.Shared
	}
	return xp.Modified
}

// replicasHold checks the values of each replica, and not only of the one that a read finds first.
func replicasHold(t *rapid.T, a *xp.Array, want []int) {
	same(t, "values in "+where(a), a.Ints(), want)
	for i, b := range a.Blocks() {
		own := []int{}
		for n, index := range indices(a.Shape()) {
			if len(holders([]xp.Block{b}, index)) > 0 {
				own = append(own, want[n])
			}
		}
		same(t, "block "+b.Index+" of "+where(a), a.Block(i).Copy().Ints(), own)
	}
}

// checkBlocks reads each block where it lies, which a read of the whole does not do where they overlap.
func (m model) checkBlocks(t *rapid.T) { replicasHold(t, m.Array, m.values()) }

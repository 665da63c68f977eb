package xarray_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// fetch returns the bytes that devices lack of a cell. If they keep it, it is valid there from now on.
func fetch(c *cell, devices map[int]bool, keep bool) (bytes int64) {
	for device := range devices {
		if !c.valid[device] {
			if bytes += 8; keep {
				c.valid[device] = true
			}
		}
	}
	return bytes
}

// checkStates holds the state on each device, each block's, and each copy's, against the cells.
func (m model) checkStates(t *rapid.T) {
	for device := xp.Host; device < xp.NumDevices() && len(m.cells) > 0; device++ {
		same(t, "the state on a device", m.StateOn(device), stateOn(m.cells, device))
	}
	blocks := m.Blocks()
	for n, b := range blocks {
		var cells []*cell
		copied, overlaps, doubled := 0, false, false
		for _, i := range indices(m.shape) {
			if c := m.at(i); holders(blocks[n:n+1], i)[b.Device] {
				others := holders(slices.Concat(blocks[:n], blocks[n+1:]), i)
				cells, overlaps, doubled = append(cells, c), overlaps || len(others) > 0, doubled || others[b.Device]
				for device := range c.valid {
					if !c.homes[device] {
						copied += 8
					}
				}
			}
		}
		if !doubled { // else the cells do not tell which of the device's blocks is valid
			same(t, "the state of block "+b.Index, b.State, stateOn(cells, b.Device))
		}
		for _, c := range b.Copies {
			if c.State != xp.Invalid {
				copied -= int(c.Bytes)
			}
		}
		if !overlaps {
			same(t, "valid bytes that block "+b.Index+" does not list", copied, 0)
		}
	}
}

func moves(t *rapid.T, s xp.Stats, want int64) {
	t.Helper()
	same(t, "bytes moved", s.Moved+s.HostMoved, want)
}

// reshardOnce checks that a reshard moves what the devices lack, in one message for each pair of them.
func reshardOnce(t *rapid.T, a model, layout xp.Layout) model {
	var b *xp.Array
	s, want := xp.Measure(func() { b = a.Reshard(layout) }), int64(0)
	result := newModel(b, a.shape, func(i []int) int { return a.at(i).value })
	for n, c := range a.cells {
		want += fetch(c, result.cells[n].homes, false)
	}
	moves(t, s, want)
	pairs := map[[2]int]bool{}
	for _, transfer := range s.Transfers {
		pairs[[2]int{transfer.From, transfer.To}] = true
	}
	same(t, "transfers", len(s.Transfers), len(pairs))
	return result
}

func addOnce(t *rapid.T, a, b model) model {
	var sum *xp.Array
	s, want := xp.Measure(func() { sum = a.Add(b.Array) }), int64(0)
	result := newModel(sum, a.shape, func(i []int) int { return a.at(i).value + b.at(i).value })
	for n, i := range indices(a.shape) {
		want += fetch(a.at(i), result.cells[n].homes, true) + fetch(b.at(i), result.cells[n].homes, true)
	}
	moves(t, s, want)
	return result
}

func setOnce(t *rapid.T, a, b model) {
	s, want, values := xp.Measure(func() { a.Set(b.Array) }), int64(0), []int{}
	for n, i := range indices(a.shape) {
		want, values = want+fetch(b.at(i), a.cells[n].homes, true), append(values, b.at(i).value)
	}
	moves(t, s, want)
	assign(a.cells, values)
}

func takeOnce(t *rapid.T, a model) {
	index, rows := drawIndex(t, a, 0)
	var b *xp.Array
	s, want := xp.Measure(func() { b = a.Take(index) }), int64(0)
	for n, c := range newModel(b, rows.shape, func([]int) int { return 0 }).cells {
		want += fetch(rows.cells[n], c.homes, false)
	}
	moves(t, s, want)
}

func TestOnlyWhatADeviceLacksMoves(t *testing.T) {
	holds(t, func(t *rapid.T) {
		var w world
		pair := func(t *rapid.T) (*rapid.T, model, model) {
			a := w.any(t)
			return t, a, drawOperand(t, a.shape, w.pool)
		}
		t.Repeat(map[string]func(*rapid.T){
			"create":  func(t *rapid.T) { w.keep(drawArray(t, drawShape(t), -9, 9)) },
			"states":  func(t *rapid.T) { w.any(t).checkStates(t) },
			"by hand": w.byHand,
			"reshard": func(t *rapid.T) {
				a := w.any(t)
				w.keep(reshardOnce(t, a, drawLayout(t, a.shape)))
			},
			"add":  func(t *rapid.T) { w.keep(addOnce(pair(t))) },
			"set":  func(t *rapid.T) { setOnce(pair(t)) },
			"take": func(t *rapid.T) { takeOnce(t, w.any(t)) },
		})
		for _, m := range w.pool {
			m.check(t)
			m.checkStates(t)
		}
	})
}

package xarray_test

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/device"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// holds checks a property on each machine. The seed is fixed unless -rapid.seed gives another.
func holds(t *testing.T, property func(*rapid.T)) {
	fixSeed(t)
	onEachMachine(t, func(t *testing.T) { rapid.Check(t, property) })
}

func fixSeed(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		same(t, "setting the seed", seed.Value.Set("1"), nil)
	}
}

// world is the arrays of a random program.
type world struct{ pool []model }

func (w *world) any(t *rapid.T) model {
	if len(w.pool) == 0 {
		w.keep(drawArray(t, drawShape(t), -9, 9))
	}
	return drawView(t, w.pool[rapid.IntRange(0, len(w.pool)-1).Draw(t, "array")])
}

func (w *world) keep(m model) {
	if len(m.shape) <= 3 && size(m.shape) <= 2000 {
		w.pool = append(w.pool, m)
	}
}

// assign writes new values, which were all worked out before the first is stored.
func assign(cells []*cell, values []int) {
	for i, c := range cells {
		c.value, c.valid = values[i], maps.Clone(c.homes)
	}
}

func (w *world) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"create":   func(t *rapid.T) { w.keep(drawArray(t, drawShape(t), -9, 9)) },
		"view":     func(t *rapid.T) { w.keep(w.any(t)) },
		"read":     func(t *rapid.T) { w.any(t).check(t) },
		"combine":  w.combine,
		"set":      w.set,
		"update":   w.update,
		"reshard":  w.reshard,
		"reshape":  w.reshape,
		"reduce":   w.reduce,
		"take":     w.take,
		"put":      w.put,
		"exchange": w.exchange,
		"mask":     w.mask,
		"block":    w.block,
		"by hand":  w.byHand,
		"mode":     w.mode,
	}
}

func (w *world) combine(t *rapid.T) {
	a := w.any(t)
	b := drawOperand(t, a.shape, w.pool)
	w.keep(newModel(b.Mul(3).Sub(a.Array), a.shape, func(i []int) int { return b.at(i).value*3 - a.at(i).value }))
}

func (w *world) set(t *rapid.T) {
	a := w.any(t)
	b := drawOperand(t, a.shape, append(slices.Clip(w.pool), a))
	var values []int
	for _, i := range indices(a.shape) {
		values = append(values, b.at(i).value)
	}
	if rapid.Bool().Draw(t, "through an expression") {
		b.Array = b.Neg().Neg()
	}
	a.Set(b.Array)
	assign(a.cells, values)
}

// update is a += 1 by way of a value that stays in use.
func (w *world) update(t *rapid.T) {
	a := w.any(t)
	next := newModel(a.Add(1), a.shape, func(i []int) int { return a.at(i).value + 1 })
	a.Set(next.Array)
	assign(a.cells, next.values())
	w.keep(next)
}

func (w *world) reshard(t *rapid.T) {
	a := w.any(t)
	layout := drawLayout(t, a.shape)
	b := a.Reshard(layout)
	same(t, "the layout is kept", b.Layout().Equal(layout), true)
	same(t, "a layout reproduces the blocks", where(xp.Zeros(xp.Like(a.Array))), where(a.Array))
	w.keep(newModel(b, a.shape, func(i []int) int { return a.at(i).value }))
}

func (w *world) reshape(t *rapid.T) {
	a := w.any(t)
	shape, rest := []int{}, size(a.shape)
	for range rapid.IntRange(0, 2).Draw(t, "axes") {
		length := rapid.IntRange(1, 12).Draw(t, "length")
		for rest%length != 0 {
			length--
		}
		shape, rest = append(shape, length), rest/length
	}
	shape = rapid.Permutation(append(shape, rest)).Draw(t, "shape")
	flat := model{nil, shape, a.cells}
	w.keep(newModel(a.Reshape(shape...), shape, func(i []int) int { return flat.at(i).value }))
}

func (w *world) reduce(t *rapid.T) {
	a := w.any(t)
	axes := rapid.Permutation([]int{0, 1, 2}[:len(a.shape)]).Draw(t, "axes")
	axes = axes[:rapid.IntRange(min(1, len(axes)), len(axes)).Draw(t, "reduced")]
	kept := slices.Clone(a.shape)
	for _, axis := range axes {
		kept[axis] = 1
	}
	reduce, combine := (*xp.Array).Sum, func(x, y int) int { return x + y }
	if size(a.shape) > 0 && rapid.Bool().Draw(t, "max") {
		reduce, combine = (*xp.Array).Max, func(x, y int) int { return max(x, y) }
	}
	result := newModel(reduce(a.Array, append(axes, xp.KeepDims)...), kept, func([]int) int { return 0 })
	started := map[*cell]bool{}
	for _, i := range indices(a.shape) {
		if c := result.at(i); started[c] {
			c.value = combine(c.value, a.at(i).value)
		} else {
			c.value, started[c] = a.at(i).value, true
		}
	}
	same(t, "without KeepDims", reduce(a.Array, axes...).Ints(), result.values())
	w.keep(result)
}

// drawIndex returns an index into one axis of a, as the model and as the argument, and what it takes.
func drawIndex(t *rapid.T, a model, axis int) (any, model) {
	if axis >= len(a.shape) || a.shape[axis] == 0 {
		t.Skip("the array has no such rows")
	}
	length := a.shape[axis]
	shape := rapid.SliceOfN(rapid.IntRange(0, 7), rapid.IntRange(0, 3).Draw(t, "rank")%3%2, 2).Draw(t, "index shape")
	index := drawView(t, drawArray(t, shape, -length, length-1))
	rows := a.view(nil, slices.Concat(a.shape[:axis], index.shape, a.shape[axis+1:]), func(i []int) []int {
		row := (index.at(i[axis:axis+len(index.shape)]).value + length) % length
		return slices.Concat(i[:axis], []int{row}, i[axis+len(index.shape):])
	})
	if len(rows.shape) > 3 {
		t.Skip("the model has three axes at most")
	}
	if len(index.shape) == 1 && rapid.Bool().Draw(t, "Go slice") {
		return index.values(), rows
	}
	return index.Array, rows
}

func (w *world) take(t *rapid.T) {
	a, axis := w.any(t), rapid.IntRange(0, 2).Draw(t, "axis")
	index, rows := drawIndex(t, a, axis)
	result := newModel(a.Take(index, axis), rows.shape, func(i []int) int { return rows.at(i).value })
	result.check(t)
	w.keep(result)
}

func (w *world) put(t *rapid.T) {
	a, axis := w.any(t), rapid.IntRange(0, 2).Draw(t, "axis")
	index, rows := drawIndex(t, a, axis)
	w.write(t, rows, func(value any) { a.Put(index, value, axis) })
	a.check(t)
}

// write draws a value for some cells, and has the array write it.
func (w *world) write(t *rapid.T, target model, write func(value any)) {
	if rapid.IntRange(0, 3).Draw(t, "number") == 3 {
		write(77)
		assign(target.cells, slices.Repeat([]int{77}, len(target.cells)))
		return
	}
	b := drawOperand(t, target.shape, w.pool)
	var values []int
	for _, i := range indices(target.shape) {
		values = append(values, b.at(i).value)
	}
	write(b.Array)
	assign(target.cells, values)
}

func (w *world) exchange(t *rapid.T) {
	send := w.any(t)
	index, rows := drawIndex(t, send, 0)
	recv := drawOperand(t, rows.shape, w.pool)
	if !slices.Equal(recv.shape, rows.shape) {
		t.Skip("recv does not broadcast")
	}
	collective.AllToAllV(send.Array, index, recv.Array)
	assign(recv.cells, rows.values())
	recv.check(t)
}

func (w *world) mask(t *rapid.T) {
	a := w.any(t)
	axes := rapid.IntRange(0, len(a.shape)).Draw(t, "mask axes")
	mask := drawArray(t, a.shape[:axes], 0, 2)
	var chosen [][]int
	for _, i := range indices(mask.shape) {
		if mask.at(i).value > 0 {
			chosen = append(chosen, i)
		}
	}
	rows := a.view(nil, append([]int{len(chosen)}, a.shape[axes:]...), func(i []int) []int { return slices.Concat(chosen[i[0]], i[1:]) })
	result := newModel(a.Filter(mask.Gt(0)), rows.shape, func(i []int) int { return rows.at(i).value })
	result.check(t)
	if w.keep(result); len(rows.shape) <= 3 {
		w.write(t, rows, func(value any) { a.SetWhere(mask.Gt(0), value) })
		a.check(t)
	}
}

func (w *world) block(t *rapid.T) {
	a := w.any(t)
	i := rapid.IntRange(0, len(a.Blocks())-1).Draw(t, "block")
	b := a.Blocks()[i]
	if b.State == xp.Partial {
		t.Skip("a contribution is not a part of the value")
	}
	view := a.view(a.Block(i), b.Shape, func(index []int) []int {
		for axis, r := range b.Ranges {
			index[axis] = r.Start + index[axis]*r.Step
		}
		return index
	})
	same(t, "the block's device", view.Blocks()[0].Device, b.Device)
	same(t, "the block by its index", a.Slice(b.Index).Ints(), view.values())
	w.keep(view)
}

func (w *world) byHand(t *rapid.T) {
	a, device := w.any(t), rapid.IntRange(xp.Host, xp.NumDevices()-1).Draw(t, "device")
	switch rapid.IntRange(0, 2).Draw(t, "act") {
	case 0:
		a.Fetch(device)
		for _, c := range a.cells {
			c.valid[device] = true
		}
	case 1:
		a.Acquire(device)
		for _, c := range a.cells {
			c.valid = map[int]bool{device: true}
		}
	default:
		a.Evict(device)
		for _, c := range a.cells {
			c.evict(device)
		}
	}
}

func (w *world) mode(t *rapid.T) {
	a, mode := w.any(t), xp.Mode(rapid.IntRange(0, int(xp.PartialMax)).Draw(t, "mode"))
	b := a.WithMode(mode)
	same(t, "the mode", b.Mode(), mode)
	same(t, "the blocks", where(b), where(a.Array))
	w.keep(newModel(b, a.shape, func(i []int) int { return a.at(i).value }))
}

func TestAnyProgramGivesWhatFlatSlicesGive(t *testing.T) {
	holds(t, func(t *rapid.T) {
		var w world
		t.Repeat(w.actions())
		for _, m := range w.pool {
			if m.check(t); m.Mode() == xp.Replica {
				m.checkBlocks(t)
			}
		}
	})
}

// A step that runs out of memory is taken back, whatever it had planned by then.
func TestAFullDeviceChangesNoValue(t *testing.T) {
	unlessFull := func(t *rapid.T, f func()) {
		if err := xp.Try(f); err != nil && !strings.Contains(err.Error(), "out of memory") {
			t.Fatal(err)
		}
	}
	fixSeed(t)
	on(t, 3, 0)
	rapid.Check(t, func(t *rapid.T) {
		use(setup{3, device.Relay, rapid.Int64Range(1500, 6000).Draw(t, "memory")})
		var w world
		actions := w.actions()
		for name, act := range actions {
			actions[name] = func(t *rapid.T) { unlessFull(t, func() { act(t) }) }
		}
		t.Repeat(actions)
		for _, m := range w.pool {
			unlessFull(t, func() { m.check(t) })
		}
	})
}

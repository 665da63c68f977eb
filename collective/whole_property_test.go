package collective_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/collective"
	"github.com/xrepl-go/xrepl/internal/algo/collect"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/plan"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func drawShape(t *rapid.T) []int {
	return rapid.SliceOfN(rapid.SampledFrom([]int{12, 12, 12, 6, 4, 1, 5, 0}), 0, 3).Draw(t, "shape")
}

// drawSource returns an array, its ranks' buffers and its value. It reads those of a twin, which leaves the array pending.
func drawSource(t *rapid.T) (a *xp.Array, buffers []tensor, all tensor) {
	a, base := drawView(t, drawShape(t))
	if pick(t, "partial", false, false, false, true) {
		a = a.WithMode(xp.PartialSum)
		for i, block := range a.Blocks() {
			a.Block(i).Set(drawValues(t, block.Shape))
			buffers = append(buffers, tensorOf(a.Block(i)))
		}
		return a, buffers, tensorOf(a)
	}
	twin := a.Add(0)
	unsettle(t, base)
	for _, block := range a.Blocks() {
		buffers = append(buffers, tensorOf(twin.Slice(strings.TrimPrefix(block.Index+", ...", ", "))))
	}
	return a, buffers, tensorOf(twin)
}

func TestEveryCollectiveOnEveryLayoutAgreesWithBruteForce(t *testing.T) {
	onEachRigAndNCCL(t, rapid.MakeCheck(func(t *rapid.T) {
		a, buffers, all := drawSource(t)
		c, homes := drawWholeCall(t, len(buffers)), a.Layout()
		var got *xp.Array
		err := xp.Try(func() { got = c.on(a) })
		if word := c.refusal(buffers); word != "" || err != nil {
			if word == "" || err == nil || !strings.Contains(err.Error(), word) {
				t.Fatalf("%+v of %v: want an error with %q, got %v", c, homes, word, err)
			}
			return
		}
		var devices []int
		for _, block := range a.Blocks() {
			devices = append(devices, block.Device)
		}
		switch {
		case c.name == "Scatter" && a.NDim() == 0:
			c.name, devices = "Gather", []int{0}
		case c.name == "Scatter":
			devices = intmath.Counting(xp.NumDevices())
		case c.rooted():
			devices = devices[c.root:][:1]
		}
		blocks := got.Blocks()
		if len(blocks) != len(devices) {
			t.Fatalf("%+v of %v has the blocks %v, not one on each of %v", c, homes, blocks, devices)
		}
		for rank, block := range blocks {
			want, own := c.want(buffers, all, 0, len(devices), rank), ownValues(got, rank)
			if a.NDim() == 0 && got.NDim() == 1 {
				want.shape = []int{1}
			}
			if !own.equal(want) || block.Device != devices[rank] || len(block.Copies) > 0 {
				t.Fatalf("%+v of %v: rank %d got %v in %+v, want %v on device %d", c, homes, rank, own, block, want, devices[rank])
			}
		}
		if !tensorOf(a).equal(all) {
			t.Fatalf("%+v changed its source", c)
		}
	}))
}

func TestIntoWritesWhatTheCallWouldReturnAndNothingElse(t *testing.T) {
	onEachRigAndNCCL(t, rapid.MakeCheck(func(t *rapid.T) {
		a, buffers, _ := drawSource(t)
		c := drawWholeCall(t, len(buffers))
		if c.refusal(buffers) != "" {
			c.name = pick(t, "other name", "Broadcast", "AllGather", "Scatter")
		}
		want := tensorOf(c.on(a))
		dest, base := drawView(t, want.shape)
		if slices.Equal(a.Shape(), want.shape) && rapid.Bool().Draw(t, "onto the source") {
			if dest, base = a, a; a.NDim() > 0 && rapid.Bool().Draw(t, "reversed") {
				dest = a.Slice("::-1")
			}
		} else {
			unsettle(t, base)
		}
		before, reader := tensorOf(base), base
		if base.Mode() == xp.Replica && rapid.Bool().Draw(t, "pending reader") {
			reader = base.Add(0)
		}
		if c.on(a, collective.Into(dest)) != dest {
			t.Fatalf("%+v did not return its destination", c)
		}
		if got := tensorOf(dest); !got.equal(want) {
			t.Fatalf("%+v into %v: got %v, want %v", c, dest.Layout(), got, want)
		}
		for i := range base.Blocks() {
			if own, nearest := ownValues(base, i), tensorOf(base.Block(i)); !own.equal(nearest) {
				t.Fatalf("%+v left block %d with %v, and a replica with %v", c, i, own, nearest)
			}
		}
		if reader != base && !tensorOf(reader).equal(before) {
			t.Fatalf("%+v changed what a pending array reads", c)
		}
		if base.Size() > dest.Size() && !tensorOf(base.Slice("::2")).equal(tensorOf(xp.From(before.values).Reshape(before.shape...).Slice("::2"))) {
			t.Fatalf("%+v wrote between the rows of its destination", c)
		}
	}))
}

func TestEachLineOfAGridIsAGroupOfItsOwn(t *testing.T) {
	for _, r := range []rig{{6, device.Direct, usual.memory}, {8, device.Relay, usual.memory}} {
		r.use(t)
		rapid.Check(t, func(t *rapid.T) {
			parts := pick(t, "grid", []int{2, 3}, []int{3, 2}, []int{2, 2}, []int{1, 4}, []int{5}, []int{2, r.devices / 4, 2})
			axes := rapid.Permutation([]int{0, 1, 2, xp.Whole}).Draw(t, "axes")[:len(parts)]
			shape := rapid.SliceOfN(rapid.SampledFrom([]int{6, 6, 6, 12, 5, 1}), 3, 3).Draw(t, "shape")
			a := drawValues(t, shape).Reshard(pick(t, "rule", xp.Split, xp.Pencil)(axes...).Grid(parts...))
			checkLines(t, a, parts, axes, rapid.IntRange(0, len(parts)-1).Draw(t, "dimension"))
		})
	}
}

// checkLines tries a call along a dimension of a grid that the devices fill row by row.
func checkLines(t *rapid.T, a *xp.Array, parts, axes []int, dimension int) {
	n, stride, axis := parts[dimension], plan.Size(parts[dimension+1:]), max(axes[dimension], 0)
	c, first := drawWholeCall(t, n), func(device int) int { return device - device/stride%n*stride }
	var got *xp.Array
	var err error
	stats := xp.Measure(func() { err = xp.Try(func() { got = c.on(a, collective.Along(dimension)) }) })
	for _, transfer := range stats.Transfers {
		if first(transfer.From) != first(transfer.To) {
			t.Fatalf("%+v along %d of %v: %+v leaves its line", c, dimension, a.Layout(), transfer)
		}
	}
	on := func(a *xp.Array, device int) tensor {
		return ownValues(a, slices.IndexFunc(a.Blocks(), func(b xp.Block) bool { return b.Device == device }))
	}
	for device := range plan.Size(parts) {
		var buffers []tensor
		for rank := range n {
			buffers = append(buffers, on(a, first(device)+rank*stride))
		}
		if word := c.refusal(buffers); word != "" || err != nil {
			if word == "" || err == nil {
				t.Fatalf("%+v along %d of %v: want an error with %q, got %v", c, dimension, a.Layout(), word, err)
			}
			return
		}
		all, rank := buffers[0], device/stride%n
		if axes[dimension] != xp.Whole {
			all = joined(axis, buffers)
		}
		if want := c.want(buffers, all, axis, n, rank); (!c.rooted() || rank == c.root) && !on(got, device).equal(want) {
			t.Fatalf("%+v along %d of %v: device %d got %v, want %v", c, dimension, a.Layout(), device, on(got, device), want)
		}
	}
	whole := got.Reshard(xp.On(0))
	for i, block := range got.Blocks() {
		if !ownValues(got, i).equal(tensorOf(whole.Slice(block.Index))) {
			t.Fatalf("%+v along %d of %v: block %d of the result differs from one that it overlaps", c, dimension, a.Layout(), i)
		}
	}
}

// The ranks' sources and destinations are rows of two arrays, and so alias each other in every way.
func TestRanksMayShareDevicesAndWriteOverEachOthersSources(t *testing.T) {
	onEachRigAndNCCL(t, rapid.MakeCheck(func(t *rapid.T) {
		n := pick(t, "ranks", 1, 2, 3, 5, 35)
		c, length := drawWholeCall(t, n), n*rapid.IntRange(0, 2).Draw(t, "length")
		c.name = pick(t, "name", "AllReduce", "Scan", "Broadcast", "AllToAll", "Shift")
		call := collect.Call{Root: c.root, By: c.by, Algorithm: collect.Algorithm(rapid.IntRange(0, 3).Draw(t, "algorithm"))}
		for c.op = "sum"; call.Kind.String() != c.name; {
			call.Kind++
		}
		rows, buffers, ranks := make([]*xp.Array, n), make([]tensor, n), make([]collect.Rank, n)
		shared := drawValues(t, []int{n, length}).Reshard(drawAnyLayout(t, 0).Order(0, 1))
		apart, turn := rapid.Bool().Draw(t, "apart"), rapid.IntRange(0, 1).Draw(t, "turn")
		for r := range rows {
			ranks[r].Device = rapid.IntRange(xp.Host, xp.NumDevices()-1).Draw(t, "device")
			if rows[r] = shared.Slice(r); apart {
				rows[r] = rows[r].Reshard(xp.On(ranks[r].Device))
			}
			buffers[r] = tensorOf(rows[r])
		}
		for r := range ranks {
			ranks[r].Source, ranks[r].Into = (*engine.Array)(rows[r]), (*engine.Array)(rows[(r+turn)%n])
		}
		if err := engine.Do("test", func(op *engine.Op) error { _, err := collect.Run(op, call, ranks); return err }); err != nil {
			t.Fatal(err)
		}
		for r := range ranks {
			if got, want := tensorOf(rows[(r+turn)%n]), c.want(buffers, tensor{}, 0, n, r); !got.equal(want) {
				t.Fatalf("%+v: rank %d got %v, want %v", call, r, got, want)
			}
		}
	}))
}

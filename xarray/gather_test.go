package xarray_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// gatherer gives the routine Gather to a device that lacks it, for sources of Int32 that hold no zero.
type gatherer struct{ device.Device }

func (gatherer) Gathers(g device.Gather) bool {
	return len(g.Launch.Boxes) == 1 && slices.Equal(g.Launch.Boxes[0].Operands[kernel.Output].Strides, []int{1})
}

func (d gatherer) Prepare(r device.Routine) (int64, int, error) {
	if g, ok := r.(device.Gather); ok {
		compiled, err := d.Compile(g.Launch)
		return 0, compiled, err
	}
	return d.Device.Prepare(r)
}

func (d gatherer) Call(r device.Routine, scratch device.Buffer) {
	g, ok := r.(device.Gather)
	if !ok {
		d.Device.Call(r, scratch)
		return
	}
	if d.Launch(g.Launch); g.Missed == 0 {
		return
	}
	var b kernel.Builder
	box := g.Launch.Boxes[0]
	zero := b.Apply(kernel.Eq, kernel.Signature{In: [3]kernel.DType{kernel.Int32, kernel.Int32}, Out: kernel.Bool}, b.Load(kernel.Int32), b.Param(kernel.Int32))
	missed := device.Access{Device: d.Info().ID, Buffer: g.Missed, Strides: []int{0}}
	l := &device.Launch{
		Program: b.Reduce(b.Cast(zero, kernel.Int32), kernel.Max, kernel.Int32, true), Scalars: []kernel.Scalar{{Type: kernel.Int32}},
		Boxes: []device.Box{{Shape: box.Shape, Reduced: 1, Operands: []device.Access{missed, box.Operands[kernel.Output]}}},
	}
	if _, err := d.Compile(l); err != nil {
		panic(err)
	}
	d.Launch(l)
}

// onGatherers runs the rest of a test on devices that have the routine Gather, which the usual ones hide.
func onGatherers(t *testing.T, devices int, memory int64) {
	install(devices, memory, func(d device.Device) device.Device {
		if _, ok := d.(device.Gatherer); ok {
			return d
		}
		return gatherer{d}
	})
	t.Cleanup(useUsual)
}

// longTake returns a vector of 1 to length, a long index into it, and the rows that this names.
func longTake(length int) (a *xp.Array, index, want []int) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1<<20 + 77 {
		i := r.IntN(2*length) - length
		index, want = append(index, i), append(want, (i+length)%length+1)
	}
	return xp.Arange(length, xp.Int32).Add(1).Eval(), index, want
}

func TestALongIndexIsCheckedAsItIsTaken(t *testing.T) {
	const length = 5003
	onGatherers(t, 1, 1<<30)
	a, index, want := longTake(length)
	same(t, "the rows are right", slices.Equal(a.Take(xp.From(index)).Ints(), want), true)

	index[len(index)-1] = length
	refuses(t, func() { a.Take(xp.From(index)) }, "index 5003 ")
	index[40_000] = -length - 1
	refuses(t, func() { a.Take(xp.From(index)) }, "index -5004 ")
}

func TestLongOrdersServedTogetherMoveTheSame(t *testing.T) {
	const length = 700_001
	type outcome struct{ moved, overhead int64 }
	run := func() (outcomes []outcome, shuffled []int) {
		a, index, want := longTake(length)
		rows := xp.From(index)
		for _, a := range []*xp.Array{a, a.Slice("::-1").Copy().Eval().Slice("::-1"), a.Reshard(xp.On(1))} {
			var taken *xp.Array
			stats := xp.Measure(func() { taken = a.Take(rows) })
			same(t, "the rows are right", slices.Equal(taken.Ints(), want), true)
			outcomes = append(outcomes, outcome{stats.Moved, stats.Overhead})
		}
		return outcomes, a.Shuffle(xp.Seeded(1)).Ints()
	}
	on(t, 3, 0)
	apart, wantShuffled := run()
	onGatherers(t, 3, 1<<30)
	together, shuffled := run()
	same(t, "the traffic", together, apart)
	same(t, "the shuffles are alike", slices.Equal(shuffled, wantShuffled), true)
}

func TestAVectorFarLargerThanTheCacheIsPermuted(t *testing.T) {
	if kind != "gpu" {
		t.Skip("it takes 6 GiB, and runs only with XREPL_TEST_DEVICES=gpu")
	}
	const n = 210_000_011
	for _, devices := range []int{1, 3} {
		onGatherers(t, devices, 9<<30/int64(devices))
		a, order := xp.Arange(n, xp.Int32).Eval(), xp.Permutation(n, xp.Seeded(2)).Eval()
		same(t, "Take gives the index", a.Take(order).Eq(order).All().Bool(), true)
		same(t, "Shuffle gives the permutation", a.Shuffle(xp.Seeded(2)).Eq(order).All().Bool(), true)
	}
}

package xarray_test

import (
	"runtime"
	"slices"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

const mib = 1 << 20

// unit returns a computed array of 1 MiB on a device.
func unit(value, device int) *xp.Array { return xp.Full(value, mib/8, xp.On(device)).Eval() }

func TestALongLoopNeedsNoCollect(t *testing.T) {
	on(t, 1, 4*mib)
	a := unit(0, 0)
	for range 200 {
		a = a.Add(1).Eval()
	}
	prints(t, "200 true", a.Max().Int(), xp.Memory(0).Peak <= 4*mib)
	xp.Collect()
	prints(t, "0 0", xp.Memory(0).InUse, xp.Memory(0).Cached)
}

func TestAFullDeviceLosesNothing(t *testing.T) {
	on(t, 2, 2*mib)
	a, b, far := unit(1, 0), unit(2, 0), unit(3, 1)
	sum := a.Add(far)
	refuses(t, func() { sum.Eval() }, "Add", "out of memory", ":0", "1 MiB")
	refuses(t, func() { far.Reshard(xp.Replicated()) }, "Reshard", "out of memory")
	refuses(t, func() { b.Set(far) }, "Set", "out of memory")
	prints(t, "2097152 1048576", xp.Memory(0).InUse, xp.Memory(1).InUse)
	prints(t, "Modified [] 1 Pending", far.Blocks()[0].State, far.Blocks()[0].Copies, b.Blocks()[0].Version, sum.Blocks()[0].State)
	same(t, "a strided read with no room to pack", b.Slice("::64").Ints(), slices.Repeat([]int{2}, 2048))
	runtime.KeepAlive(a)
}

func TestCopiesGoFirstWhenMemoryIsShort(t *testing.T) {
	on(t, 2, 3*mib)
	far := unit(3, 1)
	near := unit(0, 0).Set(far)
	same(t, "the state with a copy", far.Blocks()[0].State, xp.Shared)
	b, c := unit(1, 0), unit(2, 0)
	prints(t, "Modified 3 1 2", far.Blocks()[0].State, near.At(5), b.At(5), c.At(5))
}

func TestAnUpdateGoesInPlace(t *testing.T) {
	on(t, 1, 3*mib/2)
	a := unit(1, 0)
	for range 5 {
		a.Set(a.Mul(2).Add(1))
	}
	prints(t, "63 1048576", a.At(7), xp.Memory(0).Peak)
}

func TestASmallWriteUnderAReaderCopiesLittle(t *testing.T) {
	on(t, 1, 64*mib)
	a := unit(1, 0)
	reader := a.Add(1)
	a.Slice("5:9").Set(a.Slice("4:8").Mul(7))
	prints(t, "true 7 2", xp.Memory(0).Peak < mib+1024, a.At(8), reader.At(8))
}

func TestPendingArraysDoNotHoardDeadOperands(t *testing.T) {
	on(t, 1, 6*mib)
	total := unit(0, 0)
	for i := range 40 {
		total = total.Add(unit(i, 0))
	}
	var corners []*xp.Array
	for i := range 40 {
		corners = append(corners, unit(i, 0).Slice(":2").Add(1))
	}
	prints(t, "780 1 40", total.At(0), corners[0].At(0), corners[39].At(0))
}

func TestMeasureDoesNotHoardWhatItIsToCompute(t *testing.T) {
	on(t, 1, 6*mib)
	s := xp.Measure(func() {
		for i := range 30 {
			unit(i, 0).Add(1)
		}
	})
	same(t, "kernels", s.Kernels, 60)
}

func TestAReductionNeedsNoRoomForWhatItReduces(t *testing.T) {
	on(t, 2, mib)
	x := xp.Arange(2000).Eval()
	distances := x.Slice(":, None").Sub(x).Abs() // 32 MB
	prints(t, "1999 0 1999", distances.Max().Int(), distances.Min().Int(), distances.Max().Int())
	refuses(t, func() { distances.Eval() }, "Abs", "out of memory")
}

func TestSharedOperandsWithoutRoomAreTriedOnce(t *testing.T) {
	on(t, 1, 3*mib/2)
	a := unit(1, 0)
	x := a
	for range 10 {
		x = x.Add(1).Sub(x.Mul(x))
	}
	prints(t, "1 1 1", x.Max().Int(), x.Min().Int(), a.At(0))
}

func TestAShuffleGoesInRoundsWhenScratchIsShort(t *testing.T) {
	on(t, 4, 5*mib/2)
	a := xp.Arange(mib / 2).Eval()
	got := a.Shuffle(xp.Seeded(3)).Ints()
	on(t, 1, 0)
	same(t, "the order is that of one round", slices.Equal(got, xp.Permutation(mib/2, xp.Seeded(3)).Ints()), true)
}

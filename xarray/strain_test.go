package xarray_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestAddAtInRoundsIsOneWrite(t *testing.T) {
	on(t, 4, mib)
	a := xp.Zeros(40000).Eval()
	before := a.Add(1)
	a.AddAt(xp.Arange(40000).Flip(), 2)
	prints(t, "2 2 2 1", a.Blocks()[0].Version, a.Min().Int(), a.Max().Int(), before.Max().Int())
}

func TestAddAtOnADeviceThatFillsAddsAllOrNothing(t *testing.T) {
	on(t, 2, mib)
	const n = 10000
	outcomes := map[bool]int{}
	for _, spare := range []int{0, 20000, 100000} {
		xp.Collect()
		a, index := xp.Zeros(n).Eval(), xp.Arange(n, xp.On(0)).Eval()
		before := a.Add(1) // a write must leave it the old block, and so needs room for a new one
		ballast := xp.Zeros(mib-int(xp.Memory(1).InUse)-spare, xp.Uint8, xp.On(1)).Eval()
		err, want := xp.Try(func() { a.AddAt(index, 1) }), n
		if outcomes[err == nil]++; err != nil {
			want = 0
		}
		runtime.KeepAlive(ballast)
		runtime.KeepAlive(before)
		same(t, fmt.Sprint("the sum after ", err), a.Sum().Int(), want)
	}
	same(t, "how many succeed and fail", outcomes, map[bool]int{true: 1, false: 2})
}

func TestManyWritesToThousandsOfRunsTakeFewKernels(t *testing.T) {
	on(t, 4, 8*mib) // AddAt then takes several rounds
	const n = 6000
	for _, view := range []string{":", "3:-1"} {
		index := xp.RandInt(-n+4, n-4, 3*n, xp.Seeded(1)).Eval()
		values := xp.Arange(2*(3*n+5)).Reshape(2, -1).Reshard(xp.Cyclic(1, 4)).Slice(":, 5:")
		a, plain := xp.Ones(2, n, xp.Int64, xp.Cyclic(1, 8)).Eval(), xp.Ones(2, n, xp.Int64, xp.On(0)).Eval()
		before := a.Mul(2)
		write := func(a *xp.Array) { a.Slice(":, "+view).Put(index, values, 1).AddAt(index, values, 1) }
		write(plain)
		if s := xp.Measure(func() { write(a) }); s.Kernels >= 2*len(a.Blocks()) {
			t.Errorf("%s: %d kernels for %d blocks", view, s.Kernels, len(a.Blocks()))
		}
		same(t, view, a.Ints(), plain.Ints())
		prints(t, "2 2", before.Min().Int(), before.Max().Int())
	}
}

func TestReplicasOfAProductHaveTheSameBits(t *testing.T) {
	on(t, 3, 2*mib)
	rows := xp.IndexMap(map[int][]string{0: {"0:21"}, 1: {"20:21"}, 2: {"17:400"}})
	for name, c := range map[string]struct{ a, b, result xp.Layout }{
		"one device has an operand":   {xp.Replicated(), xp.On(0), xp.Replicated()},
		"the blocks of rows overlap":  {rows, xp.Replicated(), rows},
		"and they fetch the operand":  {rows, xp.On(0), rows},
		"which is stored by columns":  {xp.Replicated(), xp.On(0).Order(1, 0), xp.Replicated()},
		"or is split along its inner": {rows, xp.Split(0).Sizes(140, 5, 5), rows},
	} {
		a, b := xp.Randn(400, 150, xp.Float32, c.a, xp.Seeded(1)), xp.Randn(150, 37, xp.Float32, c.b, xp.Seeded(2))
		product := a.MatMul(b)
		if !product.Layout().Equal(c.result) {
			product = a.MatMul(b, c.result)
		}
		for i, block := range product.Blocks() {
			own := product.Block(i).Copy().Float32s()
			same(t, name, slices.Equal(own, product.Reshard(xp.On(0)).Slice(block.Index).Float32s()), true)
		}
		xp.Collect()
	}
}

func TestAProductOfOverlappingRowsMovesNothing(t *testing.T) {
	rows := xp.IndexMap(map[int][]string{0: {"0:5"}, 1: {"3:8"}})
	a, b := xp.Arange(16.0).Reshape(8, 2).Reshard(rows), xp.Ones(2, 3, xp.Replicated()).Eval()
	var product *xp.Array
	moved := xp.Measure(func() { product = a.MatMul(b) }).Moved
	prints(t, "0 [1 5 9 13 17 21 25 29]", moved, product.Slice(":, 2").Ints())
}

func TestAHistogramWithMoreBinsThanADeviceHolds(t *testing.T) {
	on(t, 8, mib)
	const bins = mib / 8
	counts := xp.From([][]float64{{-1, 0, 0.5}, {70000, bins, bins + 1}}).Histogram(bins, 0, bins)
	prints(t, "[131072] [0 70000 131071] [2 1 1]", counts.Shape(), counts.Nonzero()[0].Ints(), counts.Filter(counts.Gt(0)).Ints())
}

func TestTopKOfHalfOfAnArrayThatNoDeviceHolds(t *testing.T) {
	on(t, 8, 5*mib/8)
	const n = mib / 8
	values, indices := xp.Arange(n).Eval().TopK(n / 2)
	prints(t, "131071 65536 true", values.Slice(0).Int(), values.Slice(-1).Int(), xp.Equal(values, indices))
}

func TestALongTransformWithoutRoomIsAnError(t *testing.T) {
	on(t, 4, mib)
	for _, n := range []int{1 << 18, 100003} {
		a := xp.Ones(n).Eval()
		refuses(t, func() { a.FFT() }, "FFT", "out of memory")
		refuses(t, func() { a.IRFFT(2 * n) }, "IRFFT", "out of memory")
		prints(t, fmt.Sprint(n), a.Sum().Int())
	}
}

package xarray_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestAnExpressionIsOneKernelForEachBlock(t *testing.T) {
	a := xp.Arange(100, xp.Float32).Eval()
	expression := func(x float64) *xp.Array { return a.Mul(a).Add(xp.Ones(100, xp.Float32)).Sqrt().Mul(x) }
	prints(t, "4 4", xp.Measure(func() { expression(1) }).Kernels, xp.Measure(func() { expression(1).Sum() }).Kernels)
	s := xp.Measure(func() { expression(7); expression(8).Sum() })
	prints(t, "8 0 0", s.Kernels, s.Compiles, s.Moved)
}

func TestAnExpressionThatIsUsedAgainIsComputedOnce(t *testing.T) {
	e := xp.Arange(100).Eval().Mul(3)
	e.Sum()
	same(t, "after one use", e.Blocks()[0].State, xp.Pending)
	e.Max()
	same(t, "after two", e.Blocks()[0].State, xp.Modified)
}

func TestLongAndWideExpressionsAreCut(t *testing.T) {
	long, wide := xp.Arange(9).Eval(), xp.Zeros(9, xp.Int64)
	s := xp.Measure(func() {
		for range 320 {
			long = long.Add(long).Sub(long).Add(1)
		}
	})
	for i := range 100 {
		wide = xp.Where(xp.Arange(9).Eval().Eval(), wide, xp.Full(i, 9).Eval())
	}
	prints(t, "[320 321 322] [99 0 0]", long.Slice(":3").Ints(), wide.Slice(":3").Ints())
	if cuts := s.Kernels / 4; cuts < 960/32 || cuts > 960/27 {
		t.Errorf("960 operations took %d kernels for each block", cuts)
	}
}

func TestComputingAnExpressionAgainDoesNotComputeItsParts(t *testing.T) {
	a := xp.Arange(100).Eval()
	e := a.Mul(a).Add(a).Mul(2)
	e.Sum()
	prints(t, "4 4", xp.Measure(func() { e.Eval() }).Kernels, e.At(1))
}

func TestAPendingArraySeesItsOperandsAsTheyWere(t *testing.T) {
	a := xp.Arange(400).Eval()
	shifted := a.Slice("1:").Add(a.Slice(":-1"))
	s := xp.Measure(func() {
		for i := 0; i < 400; i += 3 {
			a.Slice(i).Set(-1)
		}
		a.Put([]int{1, 398}, 0)
	})
	prints(t, "Pending 0", shifted.Blocks()[0].State, s.Moved)
	same(t, "the old sums", xp.Equal(shifted, xp.Arange(1, 799, 2)), true)
	for _, b := range a.Blocks() {
		for _, c := range b.Copies {
			same(t, "a listed copy is current", xp.Zeros(1, xp.Int64, xp.On(c.Device)).Add(a.Slice(c.Index)).Ints(), a.Slice(c.Index).Ints())
		}
	}
}

func TestAWriteInvalidatesOnlyWhatItOverlaps(t *testing.T) {
	a, far := xp.Arange(6, xp.Int32, xp.On(0)).Eval(), xp.Zeros(6, xp.Int32, xp.On(1))
	read := func() xp.Stats { return xp.Measure(func() { far.Add(a) }) }
	state := func() string { b := a.Blocks()[0]; return fmt.Sprint(b.State, b.Version, b.Copies) }
	prints(t, "[{0 1 24 1 operand of Add}] Shared 1 [{1 0:6 24 Shared 1}]", read().Transfers, state())
	a.Slice("1::2").Set(9)
	prints(t, "Shared 2 [{1 0:6:2 12 Shared 2} {1 1:6:2 12 Invalid 1}]", state())
	prints(t, "12 Shared 2 [{1 0:6 24 Shared 2}]", read().Moved, state())
	a.Set(0)
	prints(t, "Modified 3 [{1 0:6 24 Invalid 2}]", state())
}

func TestPutInvalidatesOnlyTheRowsThatItWrites(t *testing.T) {
	a := xp.Arange(20, xp.Int32).Eval()
	a.Slice("1:").Sub(a.Slice(":-1")).Eval()
	blocks := a.Put([]int{0, 9, 0}, -1).Blocks()
	prints(t, "[{1 4:5 4 Shared 2}] [{2 9:10 4 Invalid 1}] 1", blocks[0].Copies, blocks[1].Copies, blocks[2].Version)
}

func TestOneArrayReadThroughManyViewsStaysCheap(t *testing.T) {
	const axes = 16
	x := xp.Arange(1 << axes).Reshape(slices.Repeat([]int{2}, axes)...)
	for axis := range axes {
		x = x.Add(x.Slice(strings.Repeat(":,", axis) + "::-1"))
	}
	prints(t, "2147450880 2147450880", x.Min().Int(), x.Max().Int())
}

func TestAStencilMovesOnlyItsHalos(t *testing.T) {
	u := xp.Rand(16, 10, xp.Float32).Eval()
	for range 3 {
		s := xp.Measure(func() {
			around := u.Slice(":-2, 1:-1").Add(u.Slice("2:, 1:-1")).Add(u.Slice("1:-1, :-2")).Add(u.Slice("1:-1, 2:"))
			u.Slice("1:-1, 1:-1").Set(around.Div(4))
		})
		prints(t, "192 6 4 halo of Set 1", s.Moved, len(s.Transfers), s.Kernels, s.Transfers[5].Reason, s.Transfers[5].Step)
	}
}

func TestAReductionMovesNothingUntilItsValueIsNeeded(t *testing.T) {
	a := xp.Arange(12, xp.Float32).Reshape(4, 3)
	var sum *xp.Array
	prints(t, "0 Partial", xp.Measure(func() { sum = a.Sum(0) }).Moved, sum.Blocks()[1].State)
	own := sum.Block(1)
	prints(t, "[3 4 5] [18 22 26] [18 22 26] Partial", own.Ints(), sum.Ints(), sum.Reshard(xp.On(3)).Ints(), sum.Blocks()[1].State)
	prints(t, "72 Shared", xp.Measure(func() { sum.Add(100) }).Moved, sum.Blocks()[1].State)
	refuses(t, func() { own.Ints() }, "combined")
}

func TestManyContributionsCombine(t *testing.T) {
	var blocks []*xp.Array
	for i := range 70 {
		blocks = append(blocks, xp.Full(i, 1, xp.On(i%2)))
	}
	prints(t, "2415", xp.FromBlocks(blocks, 0).Sum().Int())
	if kind == "cpu" { // as many contexts would not fit on a GPU
		on(t, 70, 0)
		prints(t, "244650 244651", xp.Arange(700).Sum().Int(), xp.Arange(700).Sum().Add(1).Int())
	}
}

func TestTheLedgerTellsElementsFromOverhead(t *testing.T) {
	var a *xp.Array
	s := xp.Measure(func() { a = xp.From(make([]int32, 20)) })
	prints(t, "0 80 0", s.Moved, s.HostMoved, s.Overhead)
	s = xp.Measure(func() { a.Put([]int{19, 19, 19}, a.Slice("5:8")) })
	prints(t, "4 0 true [{1 3 4 1 Put}]", s.Moved, s.HostMoved, s.Overhead > 0, s.Transfers)
	s = xp.Measure(func() { a.Set(make([]int, 20)) })
	prints(t, "80 0 4", s.HostMoved, s.Kernels, xp.Measure(func() { a.Sum().Int() }).Kernels)
	s = xp.Measure(func() { a.Slice("::2").Ints() })
	prints(t, "0 40 0", s.Moved, s.HostMoved, len(a.Blocks()[0].Copies))
}

package xarray_test

import (
	"math"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestShapeOperationsRefuseBadArguments(t *testing.T) {
	v, m, scalar := xp.Arange(4), xp.Zeros(2, 3), xp.From(1)
	for word, f := range map[string]func(){
		"axis 2 is out of range for a new axis":   func() { v.ExpandDims(2) },
		"33 axes":                                 func() { xp.Zeros(make([]int, 32)).ExpandDims(0) },
		"has length 3, not 1":                     func() { m.Squeeze(1) },
		"repeated":                                func() { m.Flip(1, -1) },
		"[2 3] does not broadcast to shape [3]":   func() { m.BroadcastTo(3) },
		"[2 3] does not broadcast to shape [1 3]": func() { m.BroadcastTo(1, 3) },
		"negative length":                         func() { v.BroadcastTo(-1, 4) },
		"Roll: axis 0 is out of range":            func() { scalar.Roll(1, 0) },
		`"mirror" is not`:                         func() { v.Pad(1, "mirror") },
		"the width is -1":                         func() { v.Pad(-1, "edge") },
		"nothing to repeat":                       func() { xp.Zeros(0, 2).Pad(1, "wrap") },
		"too large":                               func() { v.Pad(math.MaxInt, "wrap") },
		"must not be negative":                    func() { v.Tile(-1) },
		"overflows":                               func() { v.Tile(math.MaxInt) },
		"Tile: ":                                  func() { v.Tile(1 << 50) },
		"neither a vector's":                      func() { scalar.Diag() },
		"no triangle":                             func() { scalar.Tril(0) },
		"no arrays":                               func() { xp.Stack(nil, 0) },
		"array 1 is nil":                          func() { xp.Concat([]*xp.Array{v, nil}, 0) },
		"use Stack":                               func() { xp.Concat([]*xp.Array{scalar}, 0) },
		"array 1 has shape [3 2] and array 0 has [2 3], which may differ only on axis 0": func() { xp.Concat([]*xp.Array{m, m.T()}, 0) },
		"must be equal":           func() { xp.Stack([]*xp.Array{v, m}, 0) },
		"function is nil":         func() { v.MapBlocks(nil) },
		"nil for block 0":         func() { v.MapBlocks(func(int, *xp.Array) *xp.Array { return nil }) },
		"KeepDims":                func() { xp.Ones(2, 8, xp.Split(1)).MapBlocks(func(_ int, b *xp.Array) *xp.Array { return b.Sum(0) }) },
		"[0 1] are all split":     func() { xp.Ones(4, 4, xp.Split(0, 1)).MapBlocks(func(_ int, b *xp.Array) *xp.Array { return b.Sum() }) },
		"as many axes":            func() { m.TakeAlong(v, 0) },
		"axes other than 0":       func() { m.TakeAlong(xp.Zeros(1, 2, xp.Int64), 0) },
		"index 3 is out of range": func() { m.TakeAlong(xp.Full(3, 2, 1), 1) },
		"not of integers":         func() { m.TakeAlong(m, 1) },
		"no indices":              func() { scalar.Nonzero() },
	} {
		refuses(t, f, word)
	}
}

func TestNoViewOfABroadcastCanBeWritten(t *testing.T) {
	row := xp.Arange(4)
	wide := row.BroadcastTo(2, 4)
	for _, view := range []*xp.Array{wide, wide.Slice(0), wide.T(), wide.Flip().ExpandDims(0).Squeeze(), wide.Block(1), row.BroadcastTo(4)} {
		refuses(t, func() { view.Set(7) }, "BroadcastTo")
		refuses(t, func() { view.Put([]int{0}, 7) }, "BroadcastTo")
		refuses(t, func() { view.SetWhere(view.Gt(0), 7) }, "BroadcastTo")
		refuses(t, func() { view.MapBlocks(func(_ int, block *xp.Array) *xp.Array { return block.Set(7) }) }, "BroadcastTo")
	}
	row.Flip().ExpandDims(0).Slice("0, :1").Set(9)
	prints(t, "[0 1 2 9 0 1 2 9] [5 5 5 5]", wide.Ints(), wide.Copy().Slice(0).Set(5).Ints())
}

func TestRollAndPadMoveTheirHalosAlone(t *testing.T) {
	a := xp.Zeros(400, 10).Eval()
	for _, c := range []struct {
		f              func()
		rows, launches int
	}{
		{func() { a.Roll(2, 0) }, 8, 0},
		{func() { a.Roll(math.MinInt, 1) }, 0, 0},
		{func() { a.Pad(3, "wrap") }, 6, 0},
		{func() { a.Pad(3, "reflect") }, 0, 0},
		{func() { a.Pad(3, "constant") }, 0, 4},
		{func() { a.Pad(5000, "wrap", 0) }, 600, 0},
		{func() { xp.Stack([]*xp.Array{a, a}, 0) }, 0, 0},
		{func() { a.Diag() }, 0, 0},
	} {
		s := xp.Measure(c.f)
		same(t, "bytes and launches", []int{int(s.Moved + s.HostMoved), s.Kernels}, []int{80 * c.rows, c.launches})
	}
}

func TestWhereShapeOperationsPutTheirResults(t *testing.T) {
	a, twice := xp.Arange(8), func(a *xp.Array) []*xp.Array { return []*xp.Array{a, a} }
	for _, c := range []struct {
		got  *xp.Array
		want string
	}{
		{a.Pad(1, "edge"), "0[0:3] 1[3:5] 2[5:7] 3[7:10]"},
		{xp.Arange(4, xp.Cyclic(0, 1).On(0, 1)).Pad(1, "edge"), "0[0:1] 0[1:5:2] 1[2:6:2] 1[5:6]"},
		{a.Tile(2), "0[0:4] 1[4:8] 2[8:12] 3[12:16]"},
		{xp.Concat([]*xp.Array{xp.Arange(4, xp.On(3)), a}, 0), "0[0:3] 1[3:6] 2[6:9] 3[9:12]"},
		{xp.Concat([]*xp.Array{xp.Arange(2, xp.On(3)), xp.Arange(2, xp.On(1))}, 0), "3[0:2] 1[2:4]"},
		{xp.Concat(twice(xp.Arange(2, xp.On(2))), 0), "2[0:4]"},
		{xp.Stack(twice(xp.Arange(2, xp.Replicated().On(1, 2))), 0), "1[0:2, 0:2] 2[0:2, 0:2]"},
		{xp.Stack(twice(a), 0), "0[0:2, 0:2] 1[0:2, 2:4] 2[0:2, 4:6] 3[0:2, 6:8]"},
		{xp.Concat(twice(xp.Ones(2, 2, xp.Split(0, 1))), 1), "0[0:1, 0:2] 1[0:1, 2:4] 2[1:2, 0:2] 3[1:2, 2:4]"},
		{xp.Ones(4, 4, xp.Split(0, 1)).Slice("1:").Tile(2, 1), "0[0:2, 0:2] 1[0:2, 2:4] 2[2:6, 0:2] 3[2:6, 2:4]"},
		{a.Diag().Diag(), where(a)},
		{xp.Ones(4, 3).TakeAlong(xp.Zeros(4, 1, xp.Int8, xp.On(2)), 1), "0[0:1, 0:1] 1[1:2, 0:1] 2[2:3, 0:1] 3[3:4, 0:1]"},
		{a.TakeAlong(xp.Zeros(4, xp.Int8, xp.Replicated()), 0), "0[0:1] 1[1:2] 2[2:3] 3[3:4]"},
		{a.Mod(2).Nonzero()[0], "0[0:1] 1[1:2] 2[2:3] 3[3:4]"},
	} {
		same(t, "blocks", where(c.got), c.want)
	}
}

func TestShapeOperationsTakePartialArraysAndEveryDType(t *testing.T) {
	prints(t, "[26 18 22] [18 18 22 26 26] [18 22 26 18 22 26] [26] [0 1 2] [18 22 26]", columnSums().Roll(1, 0), columnSums().Pad(1, "edge"),
		xp.Concat([]*xp.Array{columnSums(), columnSums()}, 0), columnSums().TakeAlong(xp.From([]int{-1}), 0), columnSums().Nonzero()[0],
		columnSums().MapBlocks(func(_ int, block *xp.Array) *xp.Array { return block }))
	for d := xp.Bool; d <= xp.Complex128; d++ {
		a := xp.From([]int{1, 0, 1, 1}, 2, 2).AsType(d)
		for _, c := range [][2]*xp.Array{
			{a.Triu(0), xp.Eye(2)}, {a.Tril(math.MaxInt), a}, {a.Diag().Diag(), xp.Eye(2)},
			{a.Slice(0).Pad(1, "constant"), xp.From([]int{0, 1, 0, 0})},
		} {
			same(t, "the dtype", c[0].DType(), d)
			same(t, d.String()+" values", xp.Equal(c[0], c[1]), true)
		}
		prints(t, "[[0 1 1] [0 0 1]]", a.Nonzero())
	}
	prints(t, "[[1 3]] [[1]]", xp.From([]float64{0, math.NaN(), math.Copysign(0, -1), 1e-320}).Nonzero(), xp.From([]complex128{0, 1i}).Nonzero())
	prints(t, "[3] 3 3 [3 3] [3 3]", xp.From(3).Flatten(), xp.From(3).Pad(1, "wrap"), xp.From(3).Tile(), xp.From(3).Tile(2),
		xp.Stack([]*xp.Array{xp.From(3), xp.Arange(3).Sum()}, 0))
}

func TestMapBlocksJoinsResultsOfOtherShapes(t *testing.T) {
	a := xp.Arange(7, xp.Split(0).Sizes(3, 0, 1, 3))
	odd := a.MapBlocks(func(_ int, block *xp.Array) *xp.Array { return block.Filter(block.Mod(2).Eq(1)) })
	prints(t, "[1 3 5] 0[0:1] 1[1:1] 2[1:2] 3[2:3]", odd, where(odd))
	sum := func(_ int, block *xp.Array) *xp.Array { return block.Sum() }
	same(t, "bytes moved", xp.Measure(func() { prints(t, "[ 3  0  3 15]", a.MapBlocks(sum)) }).Moved, 0)
	replicas := xp.Arange(4, xp.Split(0, xp.Whole)).MapBlocks(sum)
	prints(t, "[1 5] 0[0:1] 1[0:1] 2[1:2] 3[1:2]", replicas, where(replicas))
	columns := xp.Ones(2, 6, xp.Int8, xp.Split(1)).MapBlocks(func(_ int, block *xp.Array) *xp.Array { return block.Sum(1, xp.KeepDims) })
	prints(t, "[2 4] [2 2 1 1 2 2 1 1]", columns.Shape(), columns.Ints())
	reused := xp.Zeros(1, xp.Int64, xp.On(xp.Host))
	numbers := a.MapBlocks(func(i int, _ *xp.Array) *xp.Array { return reused.Set(i) })
	prints(t, "[0 1 2 3] 0[0:1] 1[1:2] 2[2:3] 3[3:4]", numbers, where(numbers))
}

func TestTakesFromThousandsOfRunsPackThemFirst(t *testing.T) {
	const n = 2003
	for _, from := range []int{0, 1} {
		a := xp.Arange(2*n).Reshape(n, 2).Reshard(xp.Cyclic(0, 3).On(2, 0, 1)).Slice(xp.R(from, xp.End))
		index := xp.RandInt(int64(from-n), int64(n-from), 3000, xp.Seeded(1)).Eval()
		rows, lacking := index.Mod(n-from).Add(from), int64(0)
		for i, row := range rows.Ints() {
			if []int{2, 0, 1}[row/3%3] != i/750 {
				lacking += 16
			}
		}
		var taken, picked *xp.Array
		s := xp.Measure(func() { taken, picked = a.Take(index), a.TakeAlong(index.ExpandDims(1), 0) })
		want := rows.ExpandDims(1).Mul(2).Add([]int{0, 1}).Ints()
		same(t, "rows", taken.Ints(), want)
		same(t, "elements", picked.Ints(), want)
		same(t, "bytes moved", s.Moved, 2*lacking)
		same(t, "fewer launches than blocks", s.Kernels < n/3, true)
		a.Fetch(0).Fetch(1).Fetch(2).Fetch(3)
		same(t, "bytes moved to devices that have copies", xp.Measure(func() { a.Take(index) }).Moved, 0)
	}
}

func TestShapeOperationsWorkOnMoreThanADeviceHolds(t *testing.T) {
	on(t, 6, 2*mib)
	const rows, columns = 600, 500 // 2.3 MiB
	a := xp.Arange(rows*columns).Reshape(rows, columns)
	backwards := xp.Arange(rows, xp.Int16).Flip().ExpandDims(1)
	for _, c := range []struct {
		f    func() *xp.Array
		want int // at index 1, 2
	}{
		{func() *xp.Array { return a.Roll(250, 0) }, 351*columns + 2},
		{func() *xp.Array { return a.Pad(5, "reflect") }, 4*columns + 3},
		{func() *xp.Array { return a.Slice("300:").Tile(2, 1) }, 301*columns + 2},
		{func() *xp.Array { return xp.Concat([]*xp.Array{a.Slice("7:"), a.Slice(":7")}, 0) }, 8*columns + 2},
		{func() *xp.Array { return a.Triu(1) }, columns + 2},
		{func() *xp.Array { return a.TakeAlong(backwards, 0) }, 598*columns + 2},
		{func() *xp.Array { return a.MapBlocks(func(_ int, b *xp.Array) *xp.Array { return b.Neg() }) }, -columns - 2},
		{func() *xp.Array { return a.Mod(4).Eq(1).Nonzero()[1].Reshape(rows, -1) }, 9},
	} {
		same(t, "an element", c.f().Eval().Slice(1, 2).Int(), c.want)
	}
}

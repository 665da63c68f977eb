package xarray_test

import (
	"slices"
	"strings"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestArraysAndResultsLieAsTheRulesSay(t *testing.T) {
	rows, columns, grid := xp.Zeros(4, 6), xp.Zeros(4, 6, xp.Split(1)), xp.Zeros(4, 6, xp.Split(0, 1))
	v, one, everywhere := xp.Arange(10), xp.Zeros(10, xp.On(2)), xp.Zeros(10, xp.Replicated().On(3, 1))
	runs, turned := xp.Zeros(5, 2, xp.Cyclic(0, 2).On(3, 1)), xp.Zeros(2, 3, 4, xp.On(1).Order(-1, 0, 1))
	mapped := xp.Zeros(5, xp.IndexMap(map[int][]string{2: {"1::2", "::-2"}, xp.Host: {"2"}}))
	for _, c := range []struct {
		a              *xp.Array
		layout, blocks string
	}{
		{v, "split(0)", "0[0:3] 1[3:6] 2[6:8] 3[8:10]"},
		{xp.Zeros(2), "split(0)", "0[0:1] 1[1:2] 2[2:2] 3[2:2]"},
		{xp.Zeros(), "on(0)", "0[]"},
		{xp.Zeros(2, 3, xp.Split(-1).On(2, xp.Host)), "split(1) on 2,host", "2[0:2, 0:2] -1[0:2, 2:3]"},
		{xp.Zeros(6, xp.Split(0).Sizes(1, 0, 5)), "split(0) sizes 1,0,5", "0[0:1] 1[1:1] 2[1:6]"},
		{xp.Zeros(2, 2, xp.Split(1, 0)), "split(1,0)", "0[0:1, 0:1] 2[0:1, 1:2] 1[1:2, 0:1] 3[1:2, 1:2]"},
		{xp.Zeros(1, 3, xp.Split(0, 1).Grid(1, 3)), "split(0,1) grid 1×3", "0[0:1, 0:1] 1[0:1, 1:2] 2[0:1, 2:3]"},
		{xp.Zeros(10, xp.Pencil(0).On(0, 1, 2)), "pencil(0) on 0,1,2", "0[0:3] 1[3:6] 2[6:10]"},
		{xp.Zeros(2, xp.Pencil(0)), "pencil(0)", "0[0:0] 1[0:1] 2[1:1] 3[1:2]"},
		{xp.Zeros(16).Slice(":-2").Add(1), "split(0) sizes 4,4,4,2", "0[0:4] 1[4:8] 2[8:12] 3[12:14]"},
		{xp.Zeros(14, xp.Cyclic(0, 4)).Add(1), "cyclic(0,4)", "0[0:4] 1[4:8] 2[8:12] 3[12:14]"},
		{xp.Zeros(6, xp.Cyclic(0, 1)), "cyclic(0,1)", "0[0:6:4] 1[1:6:4] 2[2:3] 3[3:4]"},
		{runs, "cyclic(0,2) on 3,1", "3[0:2, 0:2] 1[2:4, 0:2] 3[4:5, 0:2]"},
		{runs.T().Add(1), "cyclic(1,2) on 3,1", "3[0:2, 0:2] 1[0:2, 2:4] 3[0:2, 4:5]"},
		{runs.Sum(1), "cyclic(0,2) on 3,1", "3[0:2] 1[2:4] 3[4:5]"},
		{runs.Sum(0), "replicated on 3,1", "3[0:2] 1[0:2]"},
		{runs.Reshape(10), "split(0) on 3,1", "3[0:5] 1[5:10]"},
		{xp.Zeros(4, xp.Split(xp.Whole, 0)), "split(whole,0)", "0[0:2] 2[0:2] 1[2:4] 3[2:4]"},
		{xp.Zeros(4, xp.Split(0, xp.Whole).Sizes(1, 3)).Reshape(4, 1), "split(0,whole) sizes 1,3", "0[0:1, 0:1] 1[0:1, 0:1] 2[1:4, 0:1] 3[1:4, 0:1]"},
		{xp.Zeros(4, xp.Split(0).Sizes(1, 3).Grid(2)), "split(0) sizes 1,3 grid 2", "0[0:1] 1[1:4]"},
		{xp.Zeros(4, 4, xp.Split(0, 1).Grid(2, 2)).Sum(0, xp.KeepDims).Slice(0), "split(whole,0) grid 2×2", "0[0:2] 2[0:2] 1[2:4] 3[2:4]"},
		{mapped, "index map of 3 blocks", "-1[2:3] 2[1:5:2] 2[0:5:2]"},
		{mapped.Slice("2:"), "index map of 3 blocks", "-1[0:1] 2[0:3:2] 2[1:2]"},
		{turned, "on(1) order 2,0,1", "1[0:2, 0:3, 0:4]"},
		{turned.Add(1), "on(1) order 2,0,1", where(turned)},
		{turned.Shuffle(), "on(1) order 2,0,1", where(turned)},
		{turned.Copy(), "on(1)", where(turned)},
		{turned.Slice(0), "on(1) order 1,0", "1[0:3, 0:4]"},
		{turned.Transpose(2, 0, 1), "on(1)", "1[0:4, 0:2, 0:3]"},
		{v.Slice("1:").Sub(v.Slice(":-1")), "split(0) sizes 2,3,2,2", "0[0:2] 1[2:5] 2[5:7] 3[7:9]"},
		{v.Slice("::-2"), "split(0) sizes 1,1,2,1 on 3,2,1,0", "3[0:1] 2[1:2] 1[2:4] 0[4:5]"},
		{v.Slice("4:6"), "on(1)", "1[0:2]"},
		{v.Block(-1), "on(3)", "3[0:2]"},
		{rows.T(), "split(1)", "0[0:6, 0:1] 1[0:6, 1:2] 2[0:6, 2:3] 3[0:6, 3:4]"},
		{everywhere.Add(one).Add(1), "on(2)", "2[0:10]"},
		{everywhere.Add([]int{1}), "replicated on 3,1", "3[0:10] 1[0:10]"},
		{one.Add(v), "split(0)", where(v)},
		{xp.Zeros(6).Add(rows), "split(0)", where(rows)},
		{xp.Zeros(6).Add(xp.Zeros(4, 1)), "split(1)", where(columns)},
		{xp.Zeros(1, 6).Add(xp.Zeros(4, 1)), "split(0)", where(rows)},
		{rows.Sum(1), "split(0)", "0[0:1] 1[1:2] 2[2:3] 3[3:4]"},
		{rows.Mean(0), "replicated", "0[0:6] 1[0:6] 2[0:6] 3[0:6]"},
		{grid.Max(1), "split(0,whole) grid 2×2", "0[0:2] 1[0:2] 2[2:4] 3[2:4]"},
		{columns.Reshape(2, 2, 6), "split(2)", "0[0:2, 0:2, 0:2] 1[0:2, 0:2, 2:4] 2[0:2, 0:2, 4:5] 3[0:2, 0:2, 5:6]"},
		{columns.Reshape(-1), "split(0)", "0[0:6] 1[6:12] 2[12:18] 3[18:24]"},
		{one.Reshape(2, 5), "on(2)", "2[0:2, 0:5]"},
		{v.Take(xp.Zeros(3, xp.Int32, xp.On(1))), "on(1)", "1[0:3]"},
		{columns.Take([]int{0, 0, 0, 0}), "split(1)", where(columns)},
		{v.Filter(v.Gt(3)), "split(0) sizes 0,2,2,2", "0[0:0] 1[0:2] 2[2:4] 3[4:6]"},
		{xp.FromBlocks([]*xp.Array{one, v.Block(0), one}, 0), "split(0) sizes 10,3,10 on 2,0,2", "2[0:10] 0[10:13] 2[13:23]"},
	} {
		prints(t, c.layout+" "+c.blocks, c.a.Layout(), where(c.a))
	}
}

func TestTheDefaultGridIsAsSquareAsCanBe(t *testing.T) {
	on(t, 12, 0)
	prints(t, "[3 4] [4 6 6]", xp.Zeros(12, 12, xp.Split(0, 1)).Blocks()[0].Shape, xp.Zeros(12, 12, 12, xp.Split(0, 1, 2)).Blocks()[0].Shape)
}

func TestLayoutsAreEqualWhenTheirBlocksAre(t *testing.T) {
	prints(t, "true true true true",
		xp.Split(0).Equal(xp.Layout{}), xp.Split(0, 1).Equal(xp.Split(0, 1).Grid(2, 2).On(0, 1, 2, 3)),
		xp.Zeros(8).Layout().Equal(xp.Split(-1).Sizes(2, 2, 2, 2)), xp.Zeros(8).Layout().Equal(xp.Zeros(3, 3).Layout()))
	prints(t, "false false false",
		xp.Split(0).Equal(xp.Split(1)), xp.On(0).Equal(xp.On(1)), xp.Zeros(8).Slice("1:").Layout().Equal(xp.Split(0)))
	halves := func(second string) xp.Layout { return xp.IndexMap(map[int][]string{0: {":4"}, 1: {second}}) }
	prints(t, "true true true true true",
		xp.Split(0).Order(0, 1).Equal(xp.Split(0)), xp.Cyclic(0, 2).Equal(xp.Cyclic(0, 2).On(0, 1, 2, 3)), halves("4:").Equal(halves(" 4: ")),
		xp.Zeros(8, halves("4:")).Layout().Equal(xp.Split(0).On(0, 1)), xp.Split(xp.Whole).Equal(xp.Replicated()))
	prints(t, "false false false false",
		xp.Split(0).Order(1, 0).Equal(xp.Split(0)), xp.Cyclic(0, 2).Equal(xp.Cyclic(0, 3)), halves("4:").Equal(halves("3:")), xp.Pencil(0).Equal(xp.Split(0)))
}

func TestBadLayoutsNameTheirFault(t *testing.T) {
	refuses(t, func() { xp.Zeros(4, xp.On(99)) }, "99", "0 to 3")
	refuses(t, func() { xp.Zeros(4, xp.Split(0).On(0, -2)) }, "-2")
	refuses(t, func() { xp.Zeros(4, xp.Split(1)) }, "axis 1", "[4]")
	refuses(t, func() { xp.Zeros(4, 4, xp.Split(0, -2)) }, "repeated")
	refuses(t, func() { xp.Zeros(10, xp.Split(0).Sizes(4, 4)) }, "[4 4]", "8", "10")
	refuses(t, func() { xp.Zeros(4, xp.Split(0).On(0, 1, 2).Sizes(2, 2)) }, "2 blocks for 3 devices")
	refuses(t, func() { xp.Zeros(4, 4, xp.Split(0, 1).Grid(3, 2)) }, "6 blocks for 4 devices")
	refuses(t, func() { xp.Split(0).Sizes(5, -1) }, "-1")
	refuses(t, func() { xp.Split(0, 1).Sizes(1) }, "one axis")
	refuses(t, func() { xp.Split(0, 1).Grid(4) }, "[4]")
	refuses(t, func() { xp.Split(0).Grid(0) }, "[0]")
	refuses(t, func() { xp.On(0).On(1, 2) }, "[1 2]")
	refuses(t, func() { xp.Replicated().On(1, 1) }, "repeated")
	refuses(t, func() { xp.Split(0).Sizes(4, 4).Grid(3) }, "grid [3]", "sizes [4 4]")
	refuses(t, func() { xp.Zeros(4, 4, xp.Pencil(0, 1).Grid(1<<20, 1<<20)) }, "1099511627776 blocks for 4 devices")
	refuses(t, func() { xp.Cyclic(0, 0) }, "run length is 0")
	refuses(t, func() { xp.Cyclic(xp.Whole, 1) }, "Whole")
	refuses(t, func() { xp.Zeros(4, xp.Cyclic(1, 2)) }, "axis 1", "[4]")
	refuses(t, func() { xp.Split(0).Order(0, 0) }, "[0 0]")
	refuses(t, func() { xp.Zeros(2, 3, 4, xp.Split(0).Order(1, 0)) }, "[1 0]", "[2 3 4]")
	refuses(t, func() { xp.Zeros(4).Block(4) }, "block 4")
	refuses(t, func() { xp.Memory(4) }, "device 4")
}

func TestBadIndexMapsNameTheirFault(t *testing.T) {
	place := func(blocks map[int][]string, shape ...int) func() {
		return func() { xp.Zeros(shape, xp.IndexMap(blocks)) }
	}
	refuses(t, place(map[int][]string{0: {"::2"}, 1: {"1:6:2", "9:"}}, 10), "misses element [7]")
	refuses(t, place(map[int][]string{0: {":2", "2:, :3", "3:, 3:"}}, 4, 5), "misses element [2, 3]")
	refuses(t, place(map[int][]string{0: {"::2", "3::2"}}, 1<<50), "misses element [1]")
	refuses(t, place(map[int][]string{5: {":"}}, 4), "device 5")
	refuses(t, place(map[int][]string{1: {"1;2"}}, 4), "device 1", "1;2")
	refuses(t, place(map[int][]string{1: {"::0"}}, 4), "device 1", "step")
	refuses(t, place(map[int][]string{1: {":, :"}}, 4), "device 1", ":, :")
	refuses(t, place(map[int][]string{1: {":", "4"}}, 4), "device 1", "index 4")
	refuses(t, place(map[int][]string{1: {"None"}}, 4), "adds an axis")
	refuses(t, place(nil, 4), "empty")
	refuses(t, func() { xp.IndexMap(map[int][]string{0: {":"}}).On(1) }, "names its devices")
}

func TestTooManyBlocksAreRefused(t *testing.T) {
	refuses(t, func() { xp.Zeros(1<<40, xp.Cyclic(0, 2)) }, "549755813888 blocks", "limit of 262144")
	refuses(t, func() { xp.IndexMap(map[int][]string{0: make([]string, 1<<18+1)}) }, "limit of 262144")
	refuses(t, func() { xp.Zeros(4, xp.IndexMap(map[int][]string{0: slices.Repeat([]string{"::2"}, 4097)})) }, "4097 strided", "limit of 4096")
	refuses(t, func() { xp.FromBlocks(slices.Repeat([]*xp.Array{xp.Zeros(1, xp.On(0))}, 1<<18+1), 0) }, "limit of 262144")
}

func TestThousandsOfBlocksWorkLikeAFew(t *testing.T) {
	const n = 100_000
	a := xp.Arange(n, xp.Cyclic(0, 64)).Eval()
	old, shifted := a.Add(1), a.Slice("1:")
	prints(t, "1563 cyclic(0,64) index map of 1563 blocks", len(a.Blocks()), old.Layout(), shifted.Layout())
	prints(t, "99999 4999950000", shifted.Sub(a.Slice(":-1")).Sum().Int(), a.Shuffle().Sum().Int())
	prints(t, "true true", xp.Equal(a.Reshard(xp.Cyclic(0, 100)), xp.Arange(n)), xp.Equal(a.Reshard(xp.Cyclic(0, 1)), a))
	a.Slice("::5").Set(0)
	a.Put(xp.Arange(n-1, -1, -1, xp.Cyclic(0, 64)), old)
	prints(t, "100000 1 1 100000", a.At(0), a.At(-1), old.At(0), old.At(-1))
	same(t, "the table leaves blocks out", strings.Contains(a.Overview(), "more blocks"), true)
}

package xarray_test

import (
	"testing"

	"pgregory.net/rapid"

	xp "github.com/xrepl-go/xrepl/xarray"
)

var combiners = map[xp.Mode]func(x, y int) int{
	xp.PartialSum:  func(x, y int) int { return x + y },
	xp.PartialProd: func(x, y int) int { return x * y },
	xp.PartialMin:  func(x, y int) int { return min(x, y) },
	xp.PartialMax:  func(x, y int) int { return max(x, y) },
}

func drawMode(t *rapid.T) xp.Mode { return xp.Mode(rapid.IntRange(0, 4).Draw(t, "mode")) }

// drawContributions returns an array in a partial mode, each of whose blocks has been set by hand.
func drawContributions(t *rapid.T, like model, mode xp.Mode) model {
	m := newModel(like.WithMode(mode), like.shape, func([]int) int { return 0 })
	started := map[*cell]bool{}
	for i, b := range m.Blocks() {
		own := drawArray(t, b.Shape, -3, 3)
		m.Block(i).Set(own.Array)
		for n, index := range indices(b.Shape) {
			for axis, r := range b.Ranges {
				index[axis] = r.Start + index[axis]*r.Step
			}
			if c := m.at(index); started[c] {
				c.value = combiners[mode](c.value, own.cells[n].value)
			} else {
				c.value, started[c] = own.cells[n].value, true
			}
		}
	}
	return m
}

func TestEveryChainOfModesKeepsTheValue(t *testing.T) {
	holds(t, func(t *rapid.T) {
		m := drawArray(t, drawShape(t), -9, 9)
		for range 3 {
			before, mode := drawView(t, m), drawMode(t)
			was := before.Mode()
			m = newModel(before.WithMode(mode), before.shape, func(i []int) int { return before.at(i).value })
			m.check(t)
			same(t, "the modes", []xp.Mode{before.Mode(), m.Mode()}, []xp.Mode{was, mode})
			same(t, "the blocks", where(m.Array), where(before.Array))
		}
	})
}

func TestContributionsCombineOnceEach(t *testing.T) {
	holds(t, func(t *rapid.T) {
		mode := max(drawMode(t), xp.PartialSum)
		m := drawContributions(t, drawArray(t, drawShape(t), 0, 0), mode)
		v := drawView(t, m)
		v.check(t)
		same(t, "resharded", v.Reshard(drawLayout(t, v.shape)).Ints(), v.values())
		same(t, "the mode after reading", m.Mode(), mode)
		newModel(v.Add(100), v.shape, func(i []int) int { return v.at(i).value + 100 }).check(t)
		same(t, "the mode after an operation", m.Mode(), xp.Replica)
		for i := range m.Blocks() {
			same(t, "a replica", xp.Equal(m.Block(i).Copy(), m.Block(i)), true)
		}
		m.check(t)
	})
}

func TestPartialSumsAddWithoutMoving(t *testing.T) {
	holds(t, func(t *rapid.T) {
		like := drawArray(t, drawShape(t), 0, 0)
		a, b := drawContributions(t, like, xp.PartialSum), drawContributions(t, like, xp.PartialSum)
		var d *xp.Array
		s := xp.Measure(func() { d = a.T().Sub(b.T()).Add(a.T()).T() })
		prints(t, "0 0 sum sum", s.Moved, s.HostMoved, d.Mode(), a.Mode())
		newModel(d, a.shape, func(i []int) int { return 2*a.at(i).value - b.at(i).value }).check(t)
	})
}

func TestContributionsThatWrapAreCombinedBeforeTheyAreWidened(t *testing.T) {
	small := xp.Zeros(1, xp.Int8, xp.Replicated()).WithMode(xp.PartialSum)
	small.Block(0).Set(100)
	small.Block(1).Set(100)
	sum := small.Add(xp.Ones(1, xp.Int32, xp.Replicated()).WithMode(xp.PartialSum))
	prints(t, "[-55] sum sum [100]", sum.Ints(), sum.Mode(), small.Mode(), small.Block(1).Ints())
}

// columnSums returns [18 22 26], as the contributions [0 1 2], [3 4 5], [6 7 8] and [9 10 11].
func columnSums() *xp.Array { return xp.Arange(12).Reshape(4, 3).Sum(0) }

func TestAContributionIsNotWrittenFromItsOwnArray(t *testing.T) {
	s := columnSums()
	refuses(t, func() { s.Block(1).Set(s) }, "its own array")
	refuses(t, func() { s.Block(1).Put([]int{0, 1, 2}, s) }, "its own array")
	refuses(t, func() { s.Block(1).SetWhere(s.Block(0).Ge(0), s) }, "its own array")
	prints(t, "sum [18 22 26]", s.Mode(), s.Ints())
	s.Block(1).Set(s.WithMode(xp.Replica))
	prints(t, "[33 40 47]", s.Ints())
}

func TestTheOperationThatCombinesAnArrayStillReadsItsContributions(t *testing.T) {
	s := columnSums()
	own := s.Block(1)
	prints(t, "[15 18 21]", s.Sub(own).Ints())
	refuses(t, func() { own.Ints() }, "since been combined")
	prints(t, "Invalid", own.Blocks()[0].State)
	s = columnSums()
	prints(t, "[6 7 8]", s.Set(s.Block(2)).Ints())
}

func TestAContributionKeepsItsVersionAndShowsItsCopies(t *testing.T) {
	s := columnSums()
	s.Block(1).Set(0).Acquire(2)
	b := s.Blocks()[1]
	prints(t, "Invalid 2 [{2 0:3 24 Partial 2}]", b.State, b.Version, b.Copies)
	s.Fetch(0)
	prints(t, "1 2 [15 18 21]", s.Blocks()[0].Version, s.Blocks()[1].Version, s.Ints())
}

func TestALargeSumIsCombinedInShares(t *testing.T) {
	const n = 1 << 16
	sum := xp.Arange(4*n).Reshape(4, n).Sum(0)
	s := xp.Measure(func() { sum.Fetch(0) })
	prints(t, "6 24 4", s.Moved/(8*n), len(s.Transfers), s.Kernels)
	for device := range 4 {
		same(t, "a replica", xp.Equal(localTo(device, sum), xp.Arange(6*n, 10*n, 4)), true)
	}
}

func TestContributionsAreGatheredInTheRoomOfOneBlock(t *testing.T) {
	const n = 1 << 17
	on(t, 4, 3*8*n) // a contribution, the result, and one block more
	sum := xp.Zeros(n, xp.Int64, xp.Replicated()).WithMode(xp.PartialSum)
	for block := range 4 {
		sum.Block(block).Set(xp.Arange(n).Mul(block))
	}
	xp.Collect()
	var whole *xp.Array
	s := xp.Measure(func() { whole = sum.Reshard(xp.On(0)) })
	prints(t, "3 true", s.Moved/(8*n), xp.Equal(whole, xp.Arange(0, 6*n, 6)))
}

func TestEveryDTypeTakesEveryMode(t *testing.T) {
	for dtype := xp.Bool; dtype <= xp.Complex128; dtype++ {
		a := xp.From([]int{0, 1, 1}, dtype, xp.Replicated())
		for mode := range combiners {
			b := a.WithMode(mode)
			prints(t, "true true", b.Block(3).DType() == dtype, xp.Equal(b, a))
		}
	}
	refuses(t, func() { xp.Ones(1).WithMode(5) }, "Mode(5)", "PartialSum")
}

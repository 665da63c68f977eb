package collective_test

import (
	"fmt"
	"pgregory.net/rapid"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func ExamplePlan() {
	send, recv := xp.Arange(8).Eval(), xp.Zeros(8, xp.Int64).Eval()
	p := collective.NewPlan(send, []int{7, 6, 5, 4, 4, 4, 1, 0}, recv)
	s := xp.Measure(func() { p.Run(send.Mul(10), recv) })
	fmt.Println(p.Counts())
	fmt.Println(recv.Ints(), s.Moved, s.Overhead)
	// Output:
	// [[0 0 0 2] [0 0 0 0] [0 2 2 0] [2 0 0 0]]
	// [70 60 50 40 40 40 10 0] 48 0
}

func takenRows(send, index tensor) tensor {
	taken := tensor{shape: slices.Concat(index.shape, send.shape[1:])}
	for _, row := range index.values {
		row = (row + send.shape[0]) % send.shape[0]
		taken.values = append(taken.values, send.cut(0, row, row+1).values...)
	}
	return taken
}

func checkPlan(t *rapid.T) {
	shape := slices.Concat([]int{rapid.IntRange(1, 9).Draw(t, "length")}, rapid.SliceOfN(rapid.IntRange(0, 4), 0, 2).Draw(t, "row"))
	indexShape := rapid.SampledFrom([][]int{shape[:1], shape[:1], {13}, {0}, {}, {3, 2}}).Draw(t, "index shape")
	index, sent := drawTensor(t, indexShape, shape[0]-1), drawTensor(t, shape, 99)
	send, rows := drawOperand(t, sent, xp.Int32, drawPlacement(t, shape)), drawOperand(t, index, xp.Int16, drawPlacement(t, indexShape))
	var recv *xp.Array
	switch into, arrives := rapid.IntRange(0, 3).Draw(t, "into"), takenRows(sent, index).shape; {
	case into == 1 && slices.Equal(arrives, shape):
		recv = send
	case into > 0:
		dtype := pick(t, "dtype", xp.Int32, xp.Int32, xp.Float64)
		recv = drawOperand(t, drawTensor(t, arrives, 99), dtype, drawPlacement(t, arrives))
	}
	p := collective.NewPlan(send, rows, recv)
	rows.Set(0)
	for range 2 {
		var got, reader *xp.Array
		old := tensorOrNone(recv)
		if recv != nil {
			reader = recv.Add(0)
		}
		s := xp.Measure(func() { got = p.Run(send, recv) })
		if want := takenRows(sent, index); !tensorOf(got).equal(want) || recv != nil && got != recv || s.Overhead != 0 {
			t.Fatalf("got %v with %d bytes of overhead, want %v", tensorOrNone(got), s.Overhead, want)
		}
		if seen := tensorOrNone(reader); !seen.equal(old) {
			t.Fatalf("a pending reader of recv sees %v, not the old %v", seen, old)
		}
		sent = drawTensor(t, shape, 99)
		send.Set(sent.array(xp.Int32, xp.On(0)))
	}
}

func TestAPlanAgreesWithBruteForce(t *testing.T) {
	onEachRig(t, func(t *testing.T) { rapid.Check(t, checkPlan) })
}

func TestAPlanMovesWhatItsCountsSay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layouts := rapid.SampledFrom([]xp.Layout{xp.Split(0), xp.Cyclic(0, 1), xp.Cyclic(0, 2), xp.On(1), xp.Split(0).On(3, 0)})
		index := rapid.SliceOfN(rapid.IntRange(0, 10), 1, 20).Draw(t, "index")
		send, recv := xp.Ones(11, 3, layouts.Draw(t, "send")).Eval(), xp.Ones(len(index), 3, layouts.Draw(t, "recv")).Eval()
		from, to := send.Blocks(), recv.Blocks()
		blockOf := func(blocks []xp.Block, row int) int {
			return slices.IndexFunc(blocks, func(b xp.Block) bool {
				r := b.Ranges[0]
				return row >= r.Start && row < r.Stop && (row-r.Start)%r.Step == 0
			})
		}
		want, moved := make([][]int, len(from)), int64(0)
		for i := range want {
			want[i] = make([]int, len(to))
		}
		for k, row := range index {
			i, j := blockOf(from, row), blockOf(to, k)
			if want[i][j]++; from[i].Device != to[j].Device {
				moved += 3 * 8
			}
		}
		p := collective.NewPlan(send, index, recv)
		p.Counts()[0][0] = -1
		if s := xp.Measure(func() { p.Run(send, recv) }); !slices.EqualFunc(p.Counts(), want, slices.Equal) || s.Moved != moved || s.HostMoved != 0 {
			t.Fatalf("the counts are %v, and it %v; want %v and %d bytes", p.Counts(), s, want, moved)
		}
	})
}

func TestARowOfOverlappingBlocksCountsOnceForEach(t *testing.T) {
	send := xp.Ones(4, 3, xp.IndexMap(map[int][]string{0: {":2, 1:2"}, 1: {":, :"}}))
	p := collective.NewPlan(send, []int{0, 1, 3}, xp.Ones(3, 3, xp.On(0)))
	if got := fmt.Sprint(p.Counts()); got != "[[2] [3]]" {
		t.Errorf("the counts are %s, want [[2] [3]]", got)
	}
}

func TestAPlanSortsOnceForEachDeviceAndNotForEachBlock(t *testing.T) {
	a := xp.Arange(512, xp.Cyclic(0, 2)).Eval()
	var p *collective.Plan
	s := xp.Measure(func() { p = collective.NewPlan(a, a, a) })
	if counts := p.Counts(); s.Overhead > 8*256*8 || counts[200][200] != 2 {
		t.Errorf("256 blocks took %d bytes of counts, and one keeps %d rows", s.Overhead, counts[200][200])
	}
}

func TestAPlanOutlivesACollection(t *testing.T) {
	p := collective.NewPlan(xp.Zeros(8), xp.Arange(8).Slice("::-1"), nil)
	xp.Collect()
	xp.Full(3, 8, xp.Int32).Eval()
	if got := p.Run(xp.Arange(8), nil).Ints(); !slices.Equal(got, []int{7, 6, 5, 4, 3, 2, 1, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestABadUseOfAPlanNamesItsFaultAndWritesNothing(t *testing.T) {
	a := xp.Arange(8).Eval()
	p, before := collective.NewPlan(a, a.Slice("::-1"), a), a.Overview()
	for want, use := range map[string]func(){
		"NewPlan: index 8 is out of range":                          func() { collective.NewPlan(a, xp.Arange(1, 9), a) },
		"recv has shape [8]":                                        func() { collective.NewPlan(a, []int{1}, a) },
		"NewPlan: send: the array is nil":                           func() { collective.NewPlan(nil, a, a) },
		"send has shape [9], but the plan is for shape [8]":         func() { p.Run(xp.Ones(9), a) },
		"recv has shape [8 1], but the plan is for shape [8]":       func() { p.Run(a, xp.Ones(8, 1)) },
		"send has the layout on(1), but the plan is for split(0)":   func() { p.Run(xp.Ones(8, xp.On(1)), a) },
		"recv has the layout replicated, but the plan is for split": func() { p.Run(a, xp.Ones(8, xp.Replicated())) },
		"imaginary":                    func() { p.Run(xp.Ones(8, xp.Complex64), a) },
		"Run: send: the array is nil":  func() { p.Run(nil, a) },
		"Plan.Run: the plan is nil":    func() { new(collective.Plan).Run(a, a) },
		"Plan.Counts: the plan is nil": func() { (*collective.Plan)(nil).Counts() },
	} {
		mentions(t, xp.Try(use), want)
	}
	if after := a.Overview(); after != before {
		t.Errorf("the array became\n%s", after)
	}
}

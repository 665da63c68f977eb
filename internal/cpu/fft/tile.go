package fft

import "sync"

const (
	tilePoints = 1 << 10 // two tiles of this size fill the first cache
	minLanes   = 4       // the values in a cache line
	farLanes   = 16      // where each value of a line lies on another page, a visit takes more
	taskPoints = 1 << 13
	maxPlans   = 16
)

// shortPlan transforms the lines of a tile, in which value j of lane i lies at j·lanes + i.
type shortPlan interface {
	// room is the values that each lane needs in x and in spare.
	room() int
	// transform returns x and spare, with the one that has the result first.
	transform(x, spare []complex128, lanes int) (result, other []complex128)
}

var plans = struct {
	sync.Mutex
	byLength map[int]shortPlan
}{byLength: map[int]shortPlan{}}

func planFor(n int) shortPlan {
	plans.Lock()
	defer plans.Unlock()
	if p, ok := plans.byLength[n]; ok {
		return p
	}
	if len(plans.byLength) == maxPlans {
		clear(plans.byLength)
	}
	if padded(n) == n {
		plans.byLength[n] = newStockham(n)
	} else {
		plans.byLength[n] = newBluestein(n)
	}
	return plans.byLength[n]
}

var tiles = sync.Pool{New: func() any { return new([]complex128) }}

// side says where value j of lane i of slab s lies in a signal: at s·slab + i·lane + j·point.
type side struct {
	Signal
	slab, lane, point int
}

// copy moves a tile by read or write, in the direction in which the signal's values lie closest.
func (s side) copy(move func([]complex128, run), tile []complex128, n int, at position) {
	first := at.slab*s.slab + at.lane*s.lane
	if s.point == 1 || at.lanes == 1 {
		for i := range at.lanes {
			move(tile[i:], run{first + i*s.lane, s.point, n, at.lanes})
		}
		return
	}
	for j := range n {
		move(tile[j*at.lanes:], run{first + j*s.point, s.lane, at.lanes, 1})
	}
}

// position says which lines a tile holds.
type position struct{ slab, lane, lanes int }

// sweep transforms short lines of length n, tile by tile.
type sweep struct {
	n, slabs, lanes int
	from, to        side
	before, after   func(tile []complex128, at position) // either may be nil
}

func (s sweep) run(parallel Parallel) error {
	p := planFor(s.n)
	width := max(minLanes, tilePoints/p.room())
	if s.from.point > 1 || s.to.point > 1 {
		width = max(width, min(farLanes, 2*maxShort/p.room()))
	}
	width = min(width, s.lanes)
	size, across := width*p.room(), (s.lanes+width-1)/width
	count, each := s.slabs*across, max(1, taskPoints/size)
	return parallel((count+each-1)/each, func(task int) {
		memory, _ := tiles.Get().(*[]complex128)
		defer tiles.Put(memory)
		if len(*memory) < 2*size {
			*memory = make([]complex128, 2*size)
		}
		for t := task * each; t < min(count, (task+1)*each); t++ {
			lane := t % across * width
			s.tile(p, (*memory)[:size], (*memory)[size:], position{t / across, lane, min(width, s.lanes-lane)})
		}
	})
}

func (s sweep) tile(p shortPlan, x, spare []complex128, at position) {
	if s.from.copy(s.from.read, x, s.n, at); s.before != nil {
		s.before(x[:s.n*at.lanes], at)
	}
	if x, _ = p.transform(x, spare, at.lanes); s.after != nil {
		s.after(x[:s.n*at.lanes], at)
	}
	s.to.copy(s.to.write, x, s.n, at)
}

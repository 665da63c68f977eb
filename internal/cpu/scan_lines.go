package cpu

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/cpu/prefix"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const (
	scanTile    = 1 << 14  // elements that a core adds up, and then scans from its cache
	bypassBytes = 16 << 20 // of an output that the cache would not keep
)

// lineScanner finds running sums along dense lines, of types in which the order of additions matters little or not at all.
type lineScanner[T float32 | int64, W float64 | int64] struct {
	length  int
	in, out []T
	carry   []W
	neutral W
	total   func(values []T) W
	run     func(out, in, next []T, total W) W // next is what the core will read after in
}

// scansByLines says whether scanLines serves a routine. Float64 is added in order, which gives NumPy's bits.
func scansByLines(r device.Scan) bool {
	return r.How == kernel.Sum && r.Inner == 1 && r.Length >= 16 && (r.Type == kernel.Float32 || r.Type.IsInteger())
}

func scanLines(m *memory, r device.Scan) error {
	if r.Type.IsInteger() {
		return (&lineScanner[int64, int64]{total: integerTotal, run: runningIntegers}).scan(m, r)
	}
	bypass := r.In != r.Out && r.Outer*r.Length*r.Type.Size() >= bypassBytes && r.Length >= stripPoints
	run := func(out, in, next []float32, total float64) float64 {
		return prefix.Run(out, in, total, prefix.Hints{Next: next, Bypass: bypass})
	}
	return (&lineScanner[float32, float64]{neutral: math.Copysign(0, -1), total: prefix.Total, run: run}).scan(m, r)
}

func (s *lineScanner[T, W]) scan(m *memory, r device.Scan) error {
	args, n := arguments{memory: m}, r.Outer*r.Length
	s.length, s.in, s.out = r.Length, typed[T](&args, r.In, r.Type, r.InOffset, n), typed[T](&args, r.Out, r.Type, 0, n)
	if r.Carry != 0 {
		s.carry = typed[W](&args, r.Carry, r.How.Accumulator(r.Type), 0, r.Outer)
	}
	if args.err != nil {
		return args.err
	}
	tasks := min(intmath.CeilDiv(n, taskPoints), maxTasks)
	if r.Length > scanTile {
		t := tiledScan[T, W]{lineScanner: s, perLine: intmath.CeilDiv(r.Length, scanTile), starts: slices.Clone(s.carry)}
		t.totals = make([]tileTotal[W], r.Outer*t.perLine)
		return parallel(tasks, func(int) { t.takeTiles() })
	}
	return parallel(tasks, func(task int) {
		for line, to := share(r.Outer, tasks, task); line < to; line++ {
			at := line * s.length
			s.end(line, s.run(s.out[at:], s.in[at:][:s.length], s.in[at+s.length:], s.begin(s.carry, line)))
		}
	})
}

func (s *lineScanner[T, W]) begin(carry []W, line int) W {
	if carry == nil {
		return s.neutral
	}
	return carry[line]
}

func (s *lineScanner[T, W]) end(line int, total W) {
	if s.carry != nil {
		s.carry[line] = total
	}
}

// tiledScan shares long lines among the cores. A tile starts from the totals of those before it, added in their order.
// Whichever core first needs a total finds it, so one that the system has paused seldom holds the others up.
type tiledScan[T float32 | int64, W float64 | int64] struct {
	*lineScanner[T, W]
	perLine int // tiles
	starts  []W // the carry as it was at first
	totals  []tileTotal[W]
	taken   atomic.Int64
}

type tileTotal[W float64 | int64] struct {
	once  sync.Once
	known atomic.Bool
	value W
}

// tile returns where a tile begins, and its elements. Those beyond the last have none.
func (s *tiledScan[T, W]) tile(number int) (from int, in []T) {
	const grain = 16 // elements, which keeps tiles off each other's cache lines
	if number >= len(s.totals) {
		return 0, nil
	}
	first, length := number/s.perLine*s.length, intmath.CeilDiv(s.length, s.perLine*grain)*grain
	from = first + number%s.perLine*length
	return from, s.in[from:min(from+length, first+s.length)]
}

// totalOf returns a tile's total, and looks that many times whether another core has it before it tries itself.
func (s *tiledScan[T, W]) totalOf(number, patience int) W {
	t := &s.totals[number]
	for ; patience > 0 && !t.known.Load(); patience-- {
	}
	t.once.Do(func() {
		_, in := s.tile(number)
		t.value = s.total(in)
		t.known.Store(true)
	})
	return t.value
}

// takeTiles scans tiles until none is left.
func (s *tiledScan[T, W]) takeTiles() {
	const patience = 1 << 14 // about as long as a tile takes
	reached, start := 0, s.neutral
	for own := int(s.taken.Add(1) - 1); own < len(s.totals); {
		s.totalOf(own, 0) // before the scan overwrites what it is made of
		line := own / s.perLine
		if reached <= line*s.perLine {
			reached, start = line*s.perLine, s.begin(s.starts, line)
		}
		for ; reached < own; reached++ {
			start += s.totalOf(reached, patience)
		}
		next := int(s.taken.Add(1) - 1)
		from, in := s.tile(own)
		_, after := s.tile(next)
		if last := s.run(s.out[from:], in, after, start); (own+1)%s.perLine == 0 {
			s.end(line, last)
		}
		own = next
	}
}

func integerTotal(values []int64) (total int64) {
	for _, value := range values {
		total += value
	}
	return total
}

func runningIntegers(out, in, _ []int64, total int64) int64 {
	out = out[:len(in)]
	for i, value := range in {
		total += value
		out[i] = total
	}
	return total
}

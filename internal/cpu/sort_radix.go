package cpu

import (
	"cmp"
	"math"
	"math/bits"
	"runtime"
	"slices"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// A pass of the radix sort counts its keys by the leading bits in which they differ, joins neighbouring digits into
// buckets that fit a workspace, and so the cache, and deals the keys out to those. A longer bucket gets another pass.
const (
	maxDigitBits = 16
	// A pass aims at wantedBuckets, which it fills about as quickly as one.
	wantedBuckets = 256
	passKeys      = 1 << 15 // the fewest that are worth a task
)

// column is the keys or the payload, and as much spare memory if the rows are too long for a workspace.
type column struct {
	data, spare []byte
	size        int
}

// sorter sorts stably by one 64-bit word of the keys. A key of two words takes two of them, the less significant first.
type sorter struct {
	order   kernel.Order
	word    int      // of the keys
	columns []column // the keys first
}

func (s sorter) rows(rows, length int) (err error) {
	switch together := max(1, taskKeys/length); {
	case length <= workspaceKeys:
		return inWorkspaces(parallel, intmath.CeilDiv(rows, together), func(w *workspace, i int) {
			s.short(w, i*together*length, min(rows, (i+1)*together)*length, length)
		})
	case rows >= 4*runtime.GOMAXPROCS(0):
		return parallel(rows, func(row int) { _ = s.long(cores.Serial, row*length, (row+1)*length) }) // Serial does not fail
	}
	for row := 0; row < rows && err == nil; row++ {
		err = s.long(parallel, row*length, (row+1)*length)
	}
	return err
}

func (s sorter) long(share cores.Parallel, from, to int) error {
	p := pass{sorter: s, sharing: share, from: from, to: to, parts: min(intmath.CeilDiv(to-from, passKeys), 2*runtime.GOMAXPROCS(0))}
	if err := p.measure(); err != nil || p.low == p.high {
		return err
	}
	borders, err := p.deal()
	if err != nil {
		return err
	}
	err = inWorkspaces(share, len(borders)-1, func(w *workspace, i int) {
		if from, to := borders[i], borders[i+1]; to-from <= workspaceKeys {
			s.bucket(w, from, to)
		} else {
			for _, c := range s.columns {
				copy(c.data[from*c.size:to*c.size], c.spare[from*c.size:])
			}
		}
	})
	for i := 1; i < len(borders) && err == nil; i++ {
		if borders[i]-borders[i-1] > workspaceKeys && p.shift > 0 {
			err = s.long(share, borders[i-1], borders[i])
		}
	}
	return err
}

// pass is one over a range, which is cut into parts.
type pass struct {
	sorter
	sharing         cores.Parallel
	from, to, parts int
	low, high       uint64 // of the keys
	shift           uint   // of a key less low, to its digit
}

// strips visits the keys of each part in turn, a few at a time.
func (p *pass) strips(visit func(w *workspace, part, first int, keys []uint64)) error {
	return inWorkspaces(p.sharing, p.parts, func(w *workspace, part int) {
		from, to := share(p.to-p.from, p.parts, part)
		for at := p.from + from; at < p.from+to; at += stripKeys {
			visit(w, part, at, p.keys(w, p.columns[0].data, at, min(at+stripKeys, p.from+to)))
		}
	})
}

// measure finds the least and the greatest key.
func (p *pass) measure() error {
	lows, highs := slices.Repeat([]uint64{math.MaxUint64}, p.parts), make([]uint64, p.parts)
	err := p.strips(func(_ *workspace, part, _ int, keys []uint64) {
		low, high := limitsOf(keys)
		lows[part], highs[part] = min(lows[part], low), max(highs[part], high)
	})
	p.low, _ = limitsOf(lows)
	_, p.high = limitsOf(highs)
	return err
}

// deal copies the range to the spare memory by buckets, and returns their borders.
func (p *pass) deal() (borders []int, err error) {
	p.shift = uint(max(0, bits.Len64(p.high-p.low)-min(maxDigitBits, bits.Len(uint(p.to-p.from))-6)))
	low, shift, digits := p.low, p.shift%64, int((p.high-p.low)>>p.shift+1)
	counts := make([][]int, p.parts)
	for part := range counts {
		counts[part] = make([]int, digits)
	}
	counted := p.strips(func(_ *workspace, part, _ int, keys []uint64) {
		counts := counts[part]
		for _, key := range keys {
			counts[(key-low)>>shift]++
		}
	})
	buckets, borders := p.join(counts)
	next := startsOf(counts, buckets, borders)
	return borders, cmp.Or(counted, p.strips(func(w *workspace, part, first int, keys []uint64) {
		next, places := next[part], w.places[:len(keys)]
		for i, key := range keys {
			bucket := buckets[(key-low)>>shift]
			places[i] = next[bucket]
			next[bucket]++
		}
		for _, c := range p.columns {
			move(c.spare, c.data[first*c.size:], c.size, places, true)
		}
	}))
}

// join returns the bucket of each digit, and the borders of the buckets. One that outgrows a workspace has one digit.
func (p *pass) join(counts [][]int) (buckets []uint16, borders []int) {
	buckets, borders = make([]uint16, len(counts[0])), []int{p.from}
	wanted, at := min(max((p.to-p.from)/wantedBuckets, taskKeys), workspaceKeys), p.from
	if p.shift == 0 && len(buckets) <= 4*wantedBuckets {
		wanted = 0 // a bucket for each key leaves nothing to sort
	}
	for digit := range buckets {
		count := 0
		for _, part := range counts {
			count += part[digit]
		}
		if held := at - borders[len(borders)-1]; held > 0 && count > 0 && held+count > wanted {
			borders = append(borders, at)
		}
		buckets[digit], at = uint16(len(borders)-1), at+count
	}
	return buckets, append(borders, at)
}

// startsOf returns where each part's share of each bucket begins.
func startsOf(counts [][]int, buckets []uint16, borders []int) [][]int {
	starts, at := make([][]int, len(counts)), slices.Clone(borders)
	for part := range counts {
		starts[part] = slices.Clone(at)
		for digit, count := range counts[part] {
			at[buckets[digit]] += count
		}
	}
	return starts
}

func limitsOf(keys []uint64) (low, high uint64) {
	low = math.MaxUint64
	for _, key := range keys {
		low, high = min(low, key), max(high, key)
	}
	return low, high
}

// move scatters the first elements of src to places in dst, or else gathers them from places in src.
func move(dst, src []byte, size int, places []int, scatter bool) {
	switch size {
	case 1:
		moveAs[uint8](dst, src, size, places, scatter)
	case 2:
		moveAs[uint16](dst, src, size, places, scatter)
	case 4:
		moveAs[uint32](dst, src, size, places, scatter)
	case 8:
		moveAs[uint64](dst, src, size, places, scatter)
	default:
		moveAs[[2]uint64](dst, src, size, places, scatter)
	}
}

func moveAs[T uint8 | uint16 | uint32 | uint64 | [2]uint64](dst, src []byte, size int, places []int, scatter bool) {
	out, in := elements[T](start(dst), len(dst)/size), elements[T](start(src), len(src)/size)
	if scatter {
		for i, element := range in[:len(places)] {
			out[places[i]] = element
		}
		return
	}
	for i, place := range places {
		out[i] = in[place]
	}
}

package quick

import (
	"math/bits"
	"runtime"
	"slices"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/cpu/simd"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

// Sorter sorts one type of key with the routines of each level.
type Sorter[K Key] [simd.NumLevels]routines[K]

// The sorter of each type. Its tables are filled at start-up, where the processor has vector routines.
var (
	Int32   Sorter[int32]
	Int64   Sorter[int64]
	Float32 Sorter[float32]
	Float64 Sorter[float64]
)

const (
	// ShortKeys is the length up to which rows need no spare memory.
	ShortKeys = 1 << 15
	// soloBytes is the most that one core sorts alone, with as much memory of its own.
	soloBytes = 4 << 20
	taskKeys  = 1 << 13
	// From this many keys a better pivot is worth a sample.
	sampledKeys = 1 << 13
)

// Sort writes each row of src to dst in rising order, with NaNs last. Equal keys keep their order and their bits.
// dst may be src. For rows of more than ShortKeys, spare is as long as one.
func (s *Sorter[K]) Sort(dst, src, spare []K, length int, parallel cores.Parallel) error {
	r, rows := &s[simd.Active()], len(src)/length
	if length > ShortKeys && (length*sizeOf[K]() > soloBytes || rows < runtime.GOMAXPROCS(0)) {
		for at := 0; at < len(src); at += length {
			if err := (team[K]{r, parallel}).sort(dst[at:][:length], src[at:][:length], spare[:length]); err != nil {
				return err
			}
		}
		return nil
	}
	each := max(1, taskKeys/length) * length
	return parallel(intmath.CeilDiv(len(src), each), func(task int) {
		from, to := task*each, min(len(src), (task+1)*each)
		c := r.borrow(length)
		defer c.release()
		c.rows(dst[from:to], src[from:to], length)
	})
}

// core is the routines, with memory for one goroutine.
type core[K Key] struct {
	*routines[K]
	loan  *cores.Loan
	stash *byte
	spare []K
}

// borrow returns a core that sorts up to n keys.
func (r *routines[K]) borrow(n int) *core[K] {
	stash := stashBytes / sizeOf[K]()
	room, loan := cores.Borrow[K](stash + n)
	return &core[K]{r, loan, (*byte)(unsafe.Pointer(&room[0])), room[stash:]}
}

func (c *core[K]) release() { c.loan.End() }

func (c *core[K]) rows(dst, src []K, length int) {
	plain := c.plain(src)
	var odd oddities[K]
	for at := 0; at < len(src); at += length {
		to, from := dst[at:][:length], src[at:][:length]
		if plain {
			c.sort(to, from)
			continue
		}
		odd.take(to, from)
		c.sort(to, to)
		restore(to, odd)
	}
}

// sort orders keys without a NaN into dst, which may be src.
func (c *core[K]) sort(dst, src []K) {
	if len(src) <= c.leafKeys() {
		c.leaf(dst, src, c.stash)
		return
	}
	c.split(dst, c.spare[:len(src)], src, 2*bits.Len(uint(len(src))))
}

// split sorts keys into home, in so many rounds of partitions at most. They may lie in home, in away or elsewhere.
func (c *core[K]) split(home, away, keys []K, rounds int) {
	for ; len(keys) > c.leafKeys(); rounds-- {
		if rounds == 0 {
			copy(home, keys)
			slices.Sort(home)
			return
		}
		to, other := away, home
		if &keys[0] == &away[0] {
			to, other = home, away
		}
		pivot := c.choose(keys, to)
		n := c.partition(to, keys, pivot)
		if n < len(keys) {
			c.split(home[:n], away[:n], to[:n], rounds-1)
			home, away, keys = home[n:], away[n:], to[n:]
			continue
		}
		// The pivot is the greatest key, so its copies are in order once they are last.
		if lower, ok := below(pivot); ok {
			n = c.partition(other, to, lower)
		} else {
			n, other = 0, to
		}
		if &other[0] != &home[0] {
			copy(home[n:], other[n:])
		}
		home, away, keys = home[:n], away[:n], other[:n]
	}
	c.leaf(home, keys, c.stash)
}

// choose returns a pivot for keys. It may overwrite room, which is as long.
func (c *core[K]) choose(keys, room []K) K {
	if len(keys) < sampledKeys {
		return c.pivot(keys)
	}
	samples := room[:min(64, c.leafKeys())]
	sample(samples, keys)
	c.leaf(samples, samples, c.stash)
	return samples[len(samples)/2]
}

// sample takes a key from each of as many equal parts as there are samples, at places that follow no period.
func sample[K Key](samples, keys []K) {
	part, state := len(keys)/len(samples), uint64(len(keys))
	for i := range samples {
		state = state*6364136223846793005 + 1442695040888963407
		within, _ := bits.Mul64(state, uint64(part))
		samples[i] = keys[i*part+int(within)]
	}
}

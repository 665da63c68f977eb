package cpu

import "math/bits"

const (
	fewEntries = 24 // up to which insertion is quicker than a pass
	// A pass over more than fewEntries settles at least five bits of a key.
	maxPasses = 64/5 + 1
)

// entry is a key, and the place that it came from.
type entry struct {
	key   uint64
	place int
}

// bench is one core's memory for sorting in its cache.
type bench struct {
	keys           [benchKeys]uint64
	places         [benchKeys]int
	entries, spare [benchKeys]entry
	moved          [benchKeys * 16]byte
	next           [maxPasses][1 << maxDigitBits]uint16
}

// sort orders entries stably.
func (b *bench) sort(entries []entry) {
	if len(entries) > fewEntries {
		b.pass(entries, 0)
	}
	// The passes have left each entry among few others that may belong before it.
	for i := 1; i < len(entries); i++ {
		e, at := entries[i], i
		for ; at > 0 && entries[at-1].key > e.key; at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = e
	}
}

// pass cuts entries into about as many buckets as there are entries, and the long buckets again.
func (b *bench) pass(entries []entry, depth int) {
	low, high := entries[0].key, entries[0].key
	for _, e := range entries {
		low, high = min(low, e.key), max(high, e.key)
	}
	if low == high {
		return
	}
	shift := digitShift(high-low, bits.Len(uint(len(entries))))
	next := b.next[depth][:(high-low)>>shift+1]
	clear(next)
	for _, e := range entries {
		next[(e.key-low)>>shift]++
	}
	startsOf(next, 0)
	for _, e := range entries {
		digit := (e.key - low) >> shift
		b.spare[next[digit]] = e
		next[digit]++
	}
	copy(entries, b.spare[:])
	from := uint16(0)
	for _, to := range next {
		if to-from > fewEntries && shift > 0 {
			b.pass(entries[from:to], depth+1)
		}
		from = to
	}
}

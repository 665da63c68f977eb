package cpu

import (
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func (d *cpuDevice) bucket(r device.Bucket) error {
	if r.Type == kernel.Int32 {
		return bucket[int32](&d.memory, r)
	}
	return bucket[int64](&d.memory, r)
}

// bucket is a counting sort, in which each part of the keys has its own cursor in each bin.
func bucket[Key integer](m *memory, r device.Bucket) error {
	args := arguments{memory: m}
	keys, places := typed[Key](&args, r.Keys, r.Type, 0, r.N), typed[Key](&args, r.Places, r.Type, 0, r.N)
	counts := typed[int64](&args, r.Counts, kernel.Int64, 0, len(r.Bins))
	var ordinals []Key
	if r.Ordinals != 0 {
		ordinals = typed[Key](&args, r.Ordinals, r.Type, 0, r.N)
	}
	if args.err != nil {
		return args.err
	}
	bins, cursors := newBinIndex(r.Bins), make([][]int, min(intmath.CeilDiv(r.N, taskPoints), maxTasks))
	err := parallel(len(cursors), func(part int) {
		from, to := share(r.N, len(cursors), part)
		cursors[part] = tally(bins, keys[from:to])
	})
	if err != nil {
		return err
	}
	startCursors(cursors, counts)
	return parallel(len(cursors), func(part int) {
		cursor := cursors[part]
		for i, to := share(r.N, len(cursors), part); i < to; i++ {
			if bin, ordinal := bins.find(int(keys[i])); bin >= 0 {
				if places[cursor[bin]] = Key(i); ordinals != nil {
					ordinals[cursor[bin]] = Key(ordinal)
				}
				cursor[bin]++
			}
		}
	})
}

func tally[Key integer](bins binIndex, keys []Key) []int {
	// The spare capacity keeps two cores' counts off one cache line.
	counts := make([]int, len(bins), len(bins)+alignment/8)
	for _, key := range keys {
		if bin, _ := bins.find(int(key)); bin >= 0 {
			counts[bin]++
		}
	}
	return counts
}

// startCursors turns each part's count in each bin into its first place there, and totals the bins.
func startCursors(cursors [][]int, counts []int64) {
	next := 0
	for bin := range counts {
		first := next
		for _, cursor := range cursors {
			cursor[bin], next = next, next+cursor[bin]
		}
		counts[bin] = int64(next - first)
	}
}

type binIndex []indexedBin

type indexedBin struct {
	device.Bin
	reach int // the greatest key of this bin and those before it
}

func newBinIndex(bins []device.Bin) binIndex {
	index, reach := make(binIndex, len(bins)), math.MinInt
	for i, bin := range bins {
		reach = max(reach, bin.Start+(bin.Count-1)*bin.Step)
		index[i] = indexedBin{bin, reach}
	}
	return index
}

// find returns the bin that holds a key, or -1, and the key's rank there.
func (x binIndex) find(key int) (bin, ordinal int) {
	for n := len(x); n > 1; n -= n / 2 {
		// Random keys would mispredict a branch; this compiles to none.
		var above int
		if x[bin+n/2].Start <= key {
			above = 1
		}
		bin += above * (n / 2)
	}
	for ; bin >= 0 && key <= x[bin].reach && key >= x[bin].Start; bin-- {
		b, rest := &x[bin], 0
		if ordinal = key - b.Start; b.Step > 1 {
			ordinal, rest = ordinal/b.Step, ordinal%b.Step
		}
		if rest == 0 && ordinal < b.Count {
			return bin, ordinal
		}
	}
	return -1, 0
}

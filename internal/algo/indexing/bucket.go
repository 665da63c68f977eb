package indexing

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// keyType returns the narrowest dtype for places along axes of those lengths.
func keyType(lengths ...int) kernel.DType {
	if slices.Max(lengths) <= math.MaxInt32 {
		return kernel.Int32
	}
	return kernel.Int64
}

// run is the keys that fell in one range, in their order.
type run struct {
	count    int
	places   engine.Place // where each key stood
	ordinals engine.Place // which index of the range it is
}

// buckets is keys sorted by the ranges that hold them. A key is in one range of each layer at most.
type buckets []layer

// A layer is some ranges that are disjoint, and the keys sorted by them.
type layer struct {
	ranges           []plan.Range
	last             int // the highest index in them
	places, ordinals engine.Place
	counts           []byte // arrive when the step is flushed
	firsts           []int  // where each range's keys begin, and the last one's end; made from counts
}

// bucket sorts a dense vector of keys by ranges. They have dtype t, as do its places and ordinals.
func bucket(s *engine.Step, keys engine.Place, t kernel.DType, ranges []plan.Range) buckets {
	return bucketBy(s.ReadBack, s, keys, t, ranges)
}

// bucketBy is bucket, with read to bring the counts to Go.
func bucketBy(read func(engine.Place, kernel.DType) []byte, s *engine.Step, keys engine.Place, t kernel.DType, ranges []plan.Range) buckets {
	on, n := keys.Access.Device, keys.Extent.Size()
	layers := layersOf(ranges)
	for i := range layers {
		l := &layers[i]
		counts := s.Vector(on, kernel.Int64, len(l.ranges))
		l.places, l.ordinals = s.Vector(on, t, n), s.Vector(on, t, n)
		routine := device.Bucket{
			N: n, Keys: keys.Access.Buffer, Type: t,
			Places: l.places.Access.Buffer, Ordinals: l.ordinals.Access.Buffer, Counts: counts.Access.Buffer,
		}
		for _, r := range l.ranges {
			routine.Bins = append(routine.Bins, device.Bin(r))
		}
		s.Call(on, routine)
		l.counts = read(counts, kernel.Int64)
	}
	return layers
}

func compareRanges(a, b plan.Range) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Step, b.Step), cmp.Compare(a.Count, b.Count))
}

// layersOf deals the distinct ranges into layers of disjoint ones. Most layouts need a single layer.
func layersOf(ranges []plan.Range) (layers buckets) {
	for _, r := range slices.Compact(slices.SortedFunc(slices.Values(ranges), compareRanges)) {
		meets := func(other plan.Range) bool { return other.Intersect(r).Count > 0 }
		at := slices.IndexFunc(layers, func(l layer) bool { return l.last < r.Start || !slices.ContainsFunc(l.ranges, meets) })
		if at < 0 {
			at, layers = len(layers), append(layers, layer{})
		}
		layers[at].ranges, layers[at].last = append(layers[at].ranges, r), max(layers[at].last, r.Last())
	}
	return layers
}

// in returns the keys that fell in one of the ranges. The step must have been flushed.
func (b buckets) in(r plan.Range) run {
	for i := range b {
		l := &b[i]
		at, ok := slices.BinarySearchFunc(l.ranges, r, compareRanges)
		if !ok {
			continue
		}
		if l.firsts == nil {
			l.firsts = make([]int, len(l.ranges)+1)
			for n := range l.ranges {
				l.firsts[n+1] = l.firsts[n] + int(binary.LittleEndian.Uint64(l.counts[8*n:]))
			}
		}
		if first, count := l.firsts[at], l.firsts[at+1]-l.firsts[at]; count > 0 {
			return run{count, l.places.Segment(first, count), l.ordinals.Segment(first, count)}
		}
	}
	return run{}
}

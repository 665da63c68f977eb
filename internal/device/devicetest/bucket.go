package devicetest

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func testBucket(r *rig) {
	run := func(start, step, count int) device.Bin { return device.Bin{Start: start, Step: step, Count: count} }
	var many []device.Bin
	for i := range 256 {
		many = append(many, run(4*i, 1, 1+i%4))
	}
	for i, c := range []struct {
		keys      kernel.DType
		low, high int
		bins      []device.Bin
	}{
		{kernel.Int32, 0, 1, []device.Bin{run(1, 1, 1)}},
		{kernel.Int32, 0, 1, []device.Bin{run(0, 1, 1), run(1, 1, 1)}},
		{kernel.Int32, -20, 120, []device.Bin{run(0, 1, 30), run(30, 1, 30), run(70, 1, 1), run(71, 1, 29)}},
		{kernel.Int32, -3, 1030, many},
		{kernel.Int64, -3, 100, []device.Bin{run(0, 4, 20), run(1, 4, 3), run(2, 8, 11), run(3, 4, 2), run(90, 1, 5)}},
		{kernel.Int64, 1<<40 - 5, 1<<40 + 30, []device.Bin{run(0, 1, 100), run(100, 3, 1<<40)}},
	} {
		for k, n := range routineSizes {
			keys := r.generate(c.keys, n, func(int) kernel.Scalar { return kernel.Int(int64(r.between(c.low, c.high))) })
			r.checkBucket(keys, c.bins, (i+k)%3 != 0)
		}
	}
}

func (r *rig) checkBucket(keys *array, bins []device.Bin, withOrdinals bool) {
	n, out := keys.len(), keys.dtype
	places, ordinals, counts := r.whole(out, n, -1, -1), r.whole(out, n, -1, -1), r.whole(kernel.Int64, len(bins), -1, -1)
	routine := device.Bucket{
		N: n, Keys: keys.buffer, Type: keys.dtype, Bins: bins, Places: places.buffer, Counts: counts.buffer,
	}
	if withOrdinals {
		routine.Ordinals = ordinals.buffer
	}
	r.call(routine)

	members := make([][]int, len(bins))
	for i := range n {
		key := int(keys.at(i).Int64())
		if bin := slices.IndexFunc(bins, func(b device.Bin) bool {
			return key >= b.Start && key < b.Start+b.Step*b.Count && (key-b.Start)%b.Step == 0
		}); bin >= 0 {
			members[bin] = append(members[bin], i)
		}
	}
	next := 0
	for bin, b := range bins {
		kernel.Int(int64(len(members[bin]))).Put(counts.mirror, bin)
		for _, i := range members[bin] {
			kernel.Int(int64(i)).Cast(out).Put(places.mirror, next)
			kernel.Int((keys.at(i).Int64()-int64(b.Start))/int64(b.Step)).Cast(out).Put(ordinals.mirror, next)
			next++
		}
	}
	what := fmt.Sprintf("%d keys of %v in %d bins: ", n, keys.dtype, len(bins))
	r.expectBytes(what+"counts", counts)
	// What lies beyond the last place is not defined.
	if places.mirror, ordinals.mirror = places.mirror[:next*out.Size()], ordinals.mirror[:next*out.Size()]; next > 0 {
		r.expectBytes(what+"places", places)
		if withOrdinals {
			r.expectBytes(what+"ordinals", ordinals)
		}
	}
}

package quick

import (
	"math"
	"math/bits"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

const (
	chunkBytes  = 1 << 19
	bucketBytes = 1 << 20
	maxBuckets  = 256
	// bucketSamples for each bucket keep nearly all below twice their share.
	bucketSamples = 32
	// maxDeals bounds how often a key is dealt into buckets. Each deal should leave a small part of the keys together.
	maxDeals = 6
)

// team sorts one long row on all cores.
type team[K Key] struct {
	*routines[K]
	parallel cores.Parallel
}

func (t team[K]) sort(dst, src, spare []K) error {
	d := t.newDeal(src, spare)
	plain, err := d.scatter(src)
	if err != nil {
		return err
	}
	if plain {
		return d.gather(dst, maxDeals)
	}
	odd := make([]oddities[K], d.chunks)
	if err := t.parallel(d.chunks, func(i int) { odd[i].take(d.chunk(dst, i), d.chunk(src, i)) }); err != nil {
		return err
	}
	if err := t.sortPlain(dst, spare, maxDeals); err != nil {
		return err
	}
	restore(dst, odd...)
	return nil
}

func (t team[K]) sortPlain(keys, spare []K, deals int) error {
	if deals == 0 {
		slices.Sort(keys)
		return nil
	}
	d := t.newDeal(keys, spare)
	if _, err := d.scatter(keys); err != nil {
		return err
	}
	return d.gather(keys, deals)
}

// deal is one round of a sample sort. Bucket i has the keys above pivot i-1, up to pivot i.
type deal[K Key] struct {
	team[K]
	spare             []K
	pivots            []K
	chunks, chunkKeys int
	ends              []int32 // of each bucket in each chunk of spare
}

func (t team[K]) newDeal(keys, spare []K) *deal[K] {
	workers := min(runtime.GOMAXPROCS(0), len(keys)/taskKeys)
	buckets := min(maxBuckets, 1<<bits.Len(uint(max(len(keys)*sizeOf[K]()/bucketBytes, 8*workers)-1)))
	d := &deal[K]{team: t, spare: spare, pivots: t.pivots(keys, buckets), chunkKeys: min(chunkBytes/sizeOf[K](), len(keys)/(4*workers)+1)}
	d.chunks = intmath.CeilDiv(len(keys), d.chunkKeys)
	d.ends = make([]int32, d.chunks*buckets)
	return d
}

// pivots returns those between so many buckets. A key that is common enough for two gets a bucket to itself.
func (t team[K]) pivots(keys []K, buckets int) []K {
	samples, pivots := make([]K, buckets*bucketSamples), make([]K, buckets-1)
	sample(samples, keys)
	for i, key := range samples {
		if isNaN(key) {
			samples[i] = K(math.Inf(1))
		}
	}
	c := t.borrow(len(samples))
	defer c.release()
	c.sort(samples, samples)
	for i := range pivots {
		at := (i + 1) * bucketSamples
		pivots[i] = samples[at]
		first := i == 0 || samples[at-bucketSamples] < pivots[i]
		if lower, ok := below(pivots[i]); ok && first && i+1 < len(pivots) && samples[at+bucketSamples] == pivots[i] {
			pivots[i] = lower
		}
	}
	return pivots
}

func (d *deal[K]) chunk(keys []K, i int) []K {
	return keys[i*d.chunkKeys : min(len(keys), (i+1)*d.chunkKeys)]
}

func (d *deal[K]) endsOf(chunk int) []int32 {
	return d.ends[chunk*(len(d.pivots)+1):][:len(d.pivots)+1]
}

// piece returns what a chunk has of a bucket.
func (d *deal[K]) piece(chunk, bucket int) []K {
	ends, from := d.endsOf(chunk), int32(0)
	if bucket > 0 {
		from = ends[bucket-1]
	}
	return d.chunk(d.spare, chunk)[from:ends[bucket]]
}

// scatter partitions each chunk into the spare memory. It gives up unless the keys are plain.
func (d *deal[K]) scatter(keys []K) (plain bool, err error) {
	var odd atomic.Bool
	err = d.parallel(d.chunks, func(i int) {
		from := d.chunk(keys, i)
		if odd.Load() || !d.plain(from) {
			odd.Store(true)
			return
		}
		c := d.borrow(len(from))
		defer c.release()
		to, other := d.chunk(d.spare, i), c.spare
		if bits.Len(uint(len(d.pivots)))%2 == 0 {
			to, other = other, to
		}
		d.divide(to, other, from, d.pivots, d.endsOf(i), 0)
	})
	return !odd.Load(), err
}

// divide partitions keys by 2^k-1 pivots, into to and other by turns. It notes where the buckets end, counting from first.
func (d *deal[K]) divide(to, other, keys, pivots []K, ends []int32, first int) {
	if len(pivots) == 0 {
		ends[0] = int32(first + len(keys))
		return
	}
	middle := len(pivots) / 2
	n := d.partition(to, keys, pivots[middle])
	d.divide(other[:n], to[:n], to[:n], pivots[:middle], ends, first)
	d.divide(other[n:], to[n:], to[n:len(keys)], pivots[middle+1:], ends[middle+1:], first+n)
}

// uniform reports whether a bucket has room for one value only.
func (d *deal[K]) uniform(bucket int) bool {
	if bucket == len(d.pivots) {
		return false
	}
	lower, ok := below(d.pivots[bucket])
	return !ok || bucket > 0 && lower <= d.pivots[bucket-1]
}

// gather puts each bucket in its place and sorts it. Those too long for one core wait until the spare memory is free.
func (d *deal[K]) gather(dst []K, deals int) error {
	starts := make([]int, len(d.pivots)+2)
	for chunk := range d.chunks {
		for bucket, end := range d.endsOf(chunk) {
			starts[bucket+1] += int(end)
		}
	}
	long := make([]bool, len(d.pivots)+1)
	err := d.parallel(len(long), func(bucket int) {
		keys := dst[starts[bucket]:starts[bucket]]
		for chunk := range d.chunks {
			keys = append(keys, d.piece(chunk, bucket)...)
		}
		if d.uniform(bucket) {
			return
		}
		if long[bucket] = len(keys)*sizeOf[K]() > soloBytes; !long[bucket] {
			c := d.borrow(len(keys))
			defer c.release()
			c.sort(keys, keys)
		}
	})
	for bucket := 0; bucket < len(long) && err == nil; bucket++ {
		if from, to := starts[bucket], starts[bucket+1]; long[bucket] {
			err = d.sortPlain(dst[from:to], d.spare[from:to], deals-1)
		}
	}
	return err
}

package cpu

import (
	"math/bits"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// searchStrip is how many values are bisected side by side, so that their loads overlap.
const searchStrip = 256

func (d *cpuDevice) search(r device.Search) error {
	args, order := arguments{memory: &d.memory}, kernel.OrderOf(r.Type, false)
	sorted, values := args.bytes(r.Sorted, r.Length*r.Type.Size()), args.bytes(r.Values, r.N*r.Type.Size())
	counts := typed[int64](&args, r.Counts, kernel.Int64, 0, r.N)
	if args.err != nil {
		return args.err
	}
	return parallel(intmath.CeilDiv(r.N, searchStrip), func(strip int) {
		first := strip * searchStrip
		bisect(order, sorted, values[first*r.Type.Size():], counts[first:min(r.N, first+searchStrip)])
	})
}

// bisect finds the counts of a strip of values. Each lies between what counts holds and left more.
func bisect(order kernel.Order, sorted, values []byte, counts []int64) {
	var wanted, found [2][searchStrip]uint64
	var probes [searchStrip][2]uint64 // aligned for any element
	size, n := order.Type.Size(), len(counts)
	probed := elements[byte](unsafe.Pointer(&probes), n*size)
	for word := range order.Words() {
		order.Keys(wanted[word][:n], values, word)
	}
	clear(counts)
	for left := len(sorted) / size; left > 0; left /= 2 {
		step := (left + 1) / 2
		for i, count := range counts {
			copy(probed[i*size:][:size], sorted[(int(count)+step-1)*size:])
		}
		for word := range order.Words() {
			order.Keys(found[word][:n], probed, word)
		}
		for i := range counts {
			_, before := bits.Sub64(found[1][i], wanted[1][i], 0)
			_, before = bits.Sub64(found[0][i], wanted[0][i], before)
			counts[i] += int64(step) * int64(before)
		}
	}
}

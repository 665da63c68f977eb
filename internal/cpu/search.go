package cpu

import (
	"sort"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func (d *cpuDevice) search(r device.Search) error {
	const valuesOfTask = 1 << 12
	args, order := arguments{memory: &d.memory}, kernel.OrderOf(r.Type, false)
	sorted, values := args.bytes(r.Sorted, r.Length*r.Type.Size()), args.bytes(r.Values, r.N*r.Type.Size())
	counts := dense[int64](&args, r.Counts, kernel.Int64, r.N)
	if args.err != nil {
		return args.err
	}
	return parallel(ceilDiv(r.N, valuesOfTask), func(task int) {
		for i := task * valuesOfTask; i < min(r.N, (task+1)*valuesOfTask); i++ {
			wanted := order.Key(values, i)
			counts[i] = int64(sort.Search(r.Length, func(at int) bool {
				key := order.Key(sorted, at)
				return key[0] > wanted[0] || key[0] == wanted[0] && key[1] >= wanted[1]
			}))
		}
	})
}

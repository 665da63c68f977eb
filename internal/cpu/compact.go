package cpu

import (
	"github.com/xrepl-go/xrepl/internal/cpu/sift"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func (d *cpuDevice) compact(r device.Compact) error {
	args := &arguments{memory: &d.memory}
	switch size := r.Type.Size(); {
	case r.In == 0 && r.Type == kernel.Int32:
		return compact(args, r, sift.Places[int32])
	case r.In == 0:
		return compact(args, r, sift.Places[int64])
	case size == 1:
		return compactElements[uint8](args, r)
	case size == 2:
		return compactElements[uint16](args, r)
	case size == 4:
		return compactElements[uint32](args, r)
	case size == 8:
		return compactElements[uint64](args, r)
	default:
		return compactElements[[2]uint64](args, r)
	}
}

func compactElements[T sift.Element](args *arguments, r device.Compact) error {
	in := typed[T](args, r.In, r.Type, 0, max(r.First, r.First+(r.N-1)*r.Stride)+1)
	return compact(args, r, func(out []T, words []uint64, first, stride int) { sift.Elements(out, in, words, first, stride) })
}

// compact shares the runs among the cores. The running counts say which part of the output each has to fill.
func compact[T sift.Element | int32 | int64](args *arguments, r device.Compact, fill func(out []T, words []uint64, first, stride int)) error {
	m, out := args.marks(r.Marks), typed[T](args, r.Out, r.Type, 0, r.Count)
	if args.err != nil {
		return args.err
	}
	tasks := min(intmath.CeilDiv(r.N, taskPoints), maxTasks)
	return parallel(tasks, func(task int) {
		from, to := share(len(m.counts), tasks, task)
		own := out[:m.counts[to-1]]
		if from > 0 {
			own = own[m.counts[from-1]:]
		}
		fill(own, m.words[from*runWords:to*runWords], r.First+from*device.MarkRun*r.Stride, r.Stride)
	})
}

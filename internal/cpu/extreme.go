package cpu

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func (d *cpuDevice) extreme(r device.Extreme) error {
	switch r.Type {
	case kernel.Int32:
		return extreme[int32](&d.memory, r)
	case kernel.Int64:
		return extreme[int64](&d.memory, r)
	case kernel.Float32:
		return extreme[float32](&d.memory, r)
	default:
		return extreme[float64](&d.memory, r)
	}
}

func extreme[T number](m *memory, r device.Extreme) error {
	args, lines := arguments{memory: m}, r.Outer*r.Inner
	in, out := typed[T](&args, r.In, r.Type, r.InOffset, lines*r.Length), typed[int64](&args, r.Out, kernel.Int64, r.OutOffset, lines)
	if args.err != nil {
		return args.err
	}
	parts := min(ceilDiv(len(in), taskPoints), maxTasks)
	return parallel(parts, func(part int) {
		from, to := share(lines, parts, part)
		outer, column := from/r.Inner, from%r.Inner
		for line := from; line < to; line++ {
			out[line] = firstExtreme(in[outer*r.Length*r.Inner+column:(outer+1)*r.Length*r.Inner], r.Inner, r.How == kernel.Max)
			if column++; column == r.Inner {
				outer, column = outer+1, 0
			}
		}
	})
}

// firstExtreme looks at every step-th value. Only the index depends on a comparison, so that compiles to no branch.
func firstExtreme[T number](values []T, step int, greatest bool) (first int64) {
	best := values[0]
	for i, at := int64(0), 0; at < len(values); i, at = i+1, at+step {
		value := values[at]
		if value != value { //nolint:gocritic // NaN, in any type
			return i
		}
		if greatest {
			if value > best {
				first = i
			}
			best = max(best, value)
		} else {
			if value < best {
				first = i
			}
			best = min(best, value)
		}
	}
	return first
}

package cpu

import (
	"github.com/xrepl-go/xrepl/internal/cpu/extremum"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func (d *cpuDevice) extreme(r device.Extreme) error {
	switch r.Type {
	case kernel.Int32:
		return extreme(&d.memory, r, &extremum.Int32)
	case kernel.Int64:
		return extreme(&d.memory, r, &extremum.Int64)
	case kernel.Float32:
		return extreme(&d.memory, r, &extremum.Float32)
	default:
		return extreme(&d.memory, r, &extremum.Float64)
	}
}

func extreme[T extremum.Number](m *memory, r device.Extreme, finders *[2]extremum.Finder[T]) error {
	args, lines := arguments{memory: m}, r.Outer*r.Inner
	in, out := typed[T](&args, r.In, r.Type, r.InOffset, lines*r.Length), typed[int64](&args, r.Out, kernel.Int64, r.OutOffset, lines)
	if args.err != nil {
		return args.err
	}
	f := &finders[0]
	if r.How == kernel.Max {
		f = &finders[1]
	}
	parts := min(intmath.CeilDiv(len(in), taskPoints), maxTasks, lines)
	return parallel(parts, func(part int) {
		from, to := share(lines, parts, part)
		if r.Inner == 1 {
			f.InRows(out[from:to], in[from*r.Length:], r.Length)
			return
		}
		for from < to {
			outer, column := from/r.Inner, from%r.Inner
			end := min(to, from+r.Inner-column)
			f.InColumns(out[from:end], in[outer*r.Length*r.Inner+column:], r.Length, r.Inner)
			from = end
		}
	})
}

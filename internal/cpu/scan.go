package cpu

import (
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// wide is the types in which sums and products are kept. Uint64 has the bits of Int64.
type wide interface{ int64 | float64 | complex128 }

func (d *cpuDevice) scan(r device.Scan) error {
	if scansByLines(r) {
		return scanLines(&d.memory, r)
	}
	switch r.Type.Kind() {
	case kernel.KindComplex:
		return scan[complex128](&d.memory, r)
	case kernel.KindFloat:
		return scan[float64](&d.memory, r)
	default:
		return scan[int64](&d.memory, r)
	}
}

// scanner goes along each line from its first element to its last. The cores share the lines.
type scanner[W wide] struct {
	device.Scan
	in, out []byte
	carry   []W
	neutral W
	run     func(totals, out, in []W)
}

func scan[W wide](m *memory, r device.Scan) error {
	args, n, t := arguments{memory: m}, r.Outer*r.Length*r.Inner, r.How.Accumulator(r.Type)
	s := scanner[W]{Scan: r, run: runningSums[W]}
	s.in, s.out = typed[byte](&args, r.In, r.Type, r.InOffset, n), typed[byte](&args, r.Out, r.Type, 0, n)
	if r.Carry != 0 {
		s.carry = typed[W](&args, r.Carry, t, 0, r.Outer*r.Inner)
	}
	if args.err != nil {
		return args.err
	}
	if r.How == kernel.Prod {
		s.run = runningProducts[W]
	}
	fill(unsafe.Pointer(&s.neutral), 1, r.How.Neutral(t))
	bands, parts := intmath.CeilDiv(r.Inner, stripPoints), min(r.Outer, intmath.CeilDiv(n, taskPoints), maxTasks)
	return parallel(parts*bands, func(task int) {
		from, to := share(r.Outer, parts, task/bands)
		column := task % bands * stripPoints
		s.band(from*r.Length, to*r.Length, column, min(stripPoints, r.Inner-column))
	})
}

// band scans some columns of the rows from to to-1, of which there are Length for each outer index.
func (s *scanner[W]) band(from, to, column, width int) {
	t, size, batch := s.How.Accumulator(s.Type), s.Type.Size(), 1
	if width == s.Inner {
		batch = min(stripPoints/width, to-from)
	}
	totals := make([]W, width)
	if t == s.Type {
		for row := from; row < to; row += batch {
			at, n := (row*s.Inner+column)*size, min(batch, to-row)*width
			s.rows(totals, unsafe.Slice((*W)(start(s.out[at:])), n), unsafe.Slice((*W)(start(s.in[at:])), n), row, column)
		}
		return
	}
	strip, widen, narrow := make([]W, batch*width), kernel.Converter(t, s.Type), kernel.Converter(s.Type, t)
	for row := from; row < to; row += batch {
		at, n := (row*s.Inner+column)*size, min(batch, to-row)*width
		widen(n, unsafe.Pointer(&strip[0]), start(s.in[at:]), nil, nil)
		s.rows(totals, strip[:n], strip[:n], row, column)
		narrow(n, start(s.out[at:]), unsafe.Pointer(&strip[0]), nil, nil)
	}
}

// rows scans dense rows as wide as totals, among which lines may end and begin.
func (s *scanner[W]) rows(totals, out, in []W, row, column int) {
	width := len(totals)
	for outer, along := row/s.Length, row%s.Length; len(in) > 0; outer, along = outer+1, 0 {
		n := min(len(in), (s.Length-along)*width)
		if s.carry != nil {
			totals = s.carry[outer*s.Inner+column:][:width]
		} else if along == 0 {
			for i := range totals {
				totals[i] = s.neutral
			}
		}
		s.run(totals, out[:n], in[:n])
		out, in = out[n:], in[n:]
	}
}

func runningSums[W wide](totals, out, in []W) {
	if len(totals) == 1 {
		total := totals[0]
		for i, value := range in {
			total += value
			out[i] = total
		}
		totals[0] = total
		return
	}
	for ; len(in) > 0; out, in = out[len(totals):], in[len(totals):] {
		for i, value := range in[:len(totals)] {
			totals[i] += value
			out[i] = totals[i]
		}
	}
}

func runningProducts[W wide](totals, out, in []W) {
	column := 0
	for i, value := range in {
		totals[column] *= value
		out[i] = totals[column]
		if column++; column == len(totals) {
			column = 0
		}
	}
}

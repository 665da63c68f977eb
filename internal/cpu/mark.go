package cpu

import (
	"github.com/xrepl-go/xrepl/internal/cpu/sift"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const runWords = device.MarkRun / 64

// marks is device.Marks in memory.
type marks struct {
	words  []uint64
	counts []int64
}

func (a *arguments) marks(m device.Marks) marks {
	runs := device.MarkRuns(m.N)
	return marks{typed[uint64](a, m.Bits, kernel.Uint64, 0, runs*runWords), typed[int64](a, m.Counts, kernel.Int64, 0, runs)}
}

// mark packs each strip of the program's values while it is in the cache.
func (d *cpuDevice) mark(r device.Mark) error {
	args := arguments{memory: &d.memory}
	m, box := args.marks(r.Marks), r.Box()
	if args.err != nil {
		return args.err
	}
	box.Operands[kernel.Output] = device.Access{Device: d.info.ID, Buffer: r.Bits, Strides: []int{0}} // which is not written
	j := &job{scalars: r.Scalars, box: &box}
	j.code, _ = compiled(r.Program)
	if err := d.locate(j); err != nil {
		return err
	}
	j.grid.cut(&box)
	return j.spread(j.grid.keptTiles, j.grid.points, func(f *frame, tile int) {
		f.tile.move(&j.grid, tile)
		m.put(tile*j.grid.points, elements[byte](f.evaluate(nil), f.tile.points))
	})
}

// put records the bools of whole runs, or of all that remain, from a point on.
func (m marks) put(first int, bools []byte) {
	for run := first / device.MarkRun; len(bools) > 0; run++ {
		n := min(len(bools), device.MarkRun)
		m.counts[run] = int64(sift.Pack(m.words[run*runWords:][:runWords], bools[:n]))
		bools = bools[n:]
	}
}

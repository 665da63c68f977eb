package gpu

import (
	"bytes"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The cases are few and their buffers tight, so that compute-sanitizer can go through them.
func TestEachTunedKernelIsRightAtOddSizes(t *testing.T) {
	const rows, columns = 301, 523
	gpu, reference := open(t, onGPU(t), 1)[0], openCPU(t)
	flat := func(p *kernel.Program, reduced int) []device.Box {
		return []device.Box{sample.Dense(p, reduced, rows*columns)}
	}
	turned := func(p *kernel.Program, reduced int) []device.Box {
		b := sample.Dense(p, reduced, rows, columns)
		b.Operands[1].Strides = []int{1, rows}
		return []device.Box{b}
	}
	stencil := func(p *kernel.Program, _ int) []device.Box { return []device.Box{sample.Stencil(p, rows, columns)} }
	withHalos := func(p *kernel.Program, _ int) []device.Box {
		return []device.Box{sample.Stencil(p, 3, columns), sample.Stencil(p, rows, columns), sample.Stencil(p, 3, columns)}
	}
	four, sum := sample.Add(f32, f32, f32, f32), sample.Reduce(kernel.Sum, false, f32)
	for name, c := range map[string]struct {
		program *kernel.Program
		reduced int
		boxes   func(p *kernel.Program, reduced int) []device.Box
	}{
		"packs": {sample.MulAdd(), 0, flat}, "stencil": {four, 0, stencil}, "halos": {four, 0, withHalos},
		"wide tiles": {sample.Add(f32), 0, turned}, "narrow tiles": {sample.Add(kernel.Float64), 0, turned},
		"sum": {sum, 1, flat}, "fused sum": {sample.Reduce(kernel.Sum, false, f32, f32, f32), 1, flat}, "column sums": {sum, 1, turned},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			boxes := c.boxes(c.program, c.reduced)
			if !bytes.Equal(runOn(t, gpu, c.program, boxes), runOn(t, reference, c.program, boxes)) {
				t.Error("the results differ from the CPU's")
			}
		})
	}
}

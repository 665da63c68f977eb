package matmul

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// blasSpeedUp is about how many multiplications BLAS does while a kernel computes one node at one point.
const blasSpeedUp = 16

// multiplication is a product within one device: a box of the space, whose operands are the result and the factors.
type multiplication struct {
	device.Box
	out kernel.DType
	add bool
}

// byBLAS reports whether the product is one for BLAS. That has no integers, and sums a dot product less well.
func (p product) byBLAS() bool {
	return p.dtype.Kind() >= kernel.KindFloat && along(p.shape, p.rows)*along(p.shape, p.columns) > 1
}

// usable reports whether a device can multiply a factor in the places where it lies, over a region of the space.
func (p product) usable(side int, places []engine.Place, region plan.Region, on int) bool {
	f := p.factors[side]
	if p.stages[side] || len(places) != 1 || places[0].Access.Device != on || f.DType() != p.dtype {
		return false
	}
	_, ok := p.matrix(1+side, f.access(places[0], region), region.Shape())
	return ok || !p.byBLAS()
}

// matrix returns the first matrix of a box's operand, if BLAS can take its strides.
func (p product) matrix(slot int, a device.Access, shape []int) (device.Matrix, bool) {
	axes := [...][2]int{{p.rows, p.columns}, {p.rows, p.inner()}, {p.inner(), p.columns}}[slot]
	for axis, stride := range a.Strides[:p.batch] {
		if stride < 0 && shape[axis] > 1 {
			return device.Matrix{}, false
		}
	}
	for _, transposed := range []bool{false, true} {
		lines, lead := along(shape, axes[0]), along(a.Strides, axes[0])
		length, step := along(shape, axes[1]), along(a.Strides, axes[1])
		if lines == 1 {
			lead = length
		}
		if (length == 1 || step == 1) && lead >= length {
			return device.Matrix{Buffer: a.Buffer, Offset: a.Offset, Transposed: transposed, Lead: lead}, true
		}
		axes[0], axes[1] = axes[1], axes[0]
	}
	return device.Matrix{}, false
}

func (p product) multiply(s *engine.Step, m multiplication) {
	on := m.Operands[kernel.Output].Device
	g, ok := p.gemm(m)
	if !ok {
		s.Launch(on, &device.Launch{Program: p.program(m), Boxes: []device.Box{m.Simplify()}}, true)
		return
	}
	for _, g := range batches(g, m.Box, p.batch) {
		s.Call(on, g)
	}
	s.Weigh(on, float64(m.Points())/blasSpeedUp)
}

// gemm returns the first product of m's batch, if it is one for BLAS.
func (p product) gemm(m multiplication) (g device.Gemm, ok bool) {
	g = device.Gemm{
		Batch: 1, M: along(m.Shape, p.rows), N: along(m.Shape, p.columns), K: m.Shape[p.inner()],
		Type: p.dtype, OutType: m.out, Add: m.add,
	}
	for slot, matrix := range []*device.Matrix{&g.C, &g.A, &g.B} {
		if *matrix, ok = p.matrix(slot, m.Operands[slot], m.Shape); !ok {
			return g, false
		}
	}
	return g, p.byBLAS() && !g.C.Transposed
}

// batches repeats a product over the first axes of a box, in the fewest calls that strides allow.
func batches(g device.Gemm, box device.Box, axes int) []device.Gemm {
	batch := device.Box{Shape: box.Shape[:axes], Operands: box.Operands}
	batch = batch.Simplify()
	last := len(batch.Shape) - 1
	if last < 0 {
		return []device.Gemm{g}
	}
	c, a, b := batch.Operands[0].Strides, batch.Operands[1].Strides, batch.Operands[2].Strides
	if b[last] == 0 && !g.A.Transposed && a[last] == g.M*g.A.Lead && c[last] == g.M*g.C.Lead {
		g.M *= batch.Shape[last] // against one matrix, the batch is only more rows
	} else {
		g.Batch, g.A.Stride, g.B.Stride, g.C.Stride = batch.Shape[last], a[last], b[last], c[last]
	}
	calls := []device.Gemm{g}
	for axis, length := range batch.Shape[:last] {
		for _, g := range calls {
			for range length - 1 {
				g.A.Offset, g.B.Offset, g.C.Offset = g.A.Offset+a[axis], g.B.Offset+b[axis], g.C.Offset+c[axis]
				calls = append(calls, g)
			}
		}
	}
	return calls
}

// program returns the kernel that stands in for BLAS. Integers wrap, and a sum of Bool is whether any is true.
func (p product) program(m multiplication) *kernel.Program {
	var b kernel.Builder
	t, times, sum := p.dtype, kernel.Mul, kernel.Sum
	if t.IsHalf() {
		t = kernel.Float32
	} else if t == kernel.Bool {
		times, sum = kernel.And, kernel.Max
	}
	signature, _ := times.Resolve(t, t) // each has a signature for these dtypes
	return b.Reduce(b.Apply(times, signature, b.Load(p.dtype), b.Load(p.dtype)), sum, m.out, m.add)
}

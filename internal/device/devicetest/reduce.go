package devicetest

import (
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var reductions = []kernel.Reduction{kernel.Sum, kernel.Prod, kernel.Min, kernel.Max}

func reduceProgram(how kernel.Reduction, t, out kernel.DType, fold bool) *kernel.Program {
	var b kernel.Builder
	return b.Reduce(b.Load(t), how, out, fold)
}

// term returns a value of a reduction whose result depends on every term, but not on their order.
func (r *rig) term(how kernel.Reduction, t kernel.DType, n int) kernel.Scalar {
	rare := r.random.IntN(n) == 0
	switch {
	case t == kernel.Bool:
		return kernel.Boolean(rare == (how == kernel.Sum || how == kernel.Max))
	case how == kernel.Sum && t.Kind() >= kernel.KindFloat:
		return kernel.Complex(complex(float64(r.between(-99, 99)), float64(r.between(-99, 99))))
	case how != kernel.Prod:
		return r.ordinary(t)
	case t.IsInteger():
		return kernel.Uint(r.random.Uint64() | 1)
	case rare:
		return kernel.Float(3)
	case t.Kind() == kernel.KindComplex:
		return kernel.Complex(pick[complex128](r, 1, -1, 1i, -1i))
	default:
		return kernel.Float(pick(r, 1.0, -1.0))
	}
}

func testReductions(r *rig) {
	const rows, columns = 4, 777
	var trials []*trial
	for _, how := range reductions {
		for t := range kernel.NumDTypes {
			out := how.Accumulator(t)
			if t.Kind() >= kernel.KindFloat {
				out = t
			}
			p := reduceProgram(how, t, out, false)
			box := r.box(p, []int{rows, columns}, 1, plain)
			box.Operands[1] = r.generate(t, rows*columns, func(int) kernel.Scalar { return r.term(how, t, columns) }).access(0, columns, 1)
			trials = append(trials, r.newTrial(fmt.Sprint(how, " of ", t), p, box))
		}
	}
	r.check(trials...)
}

func testReducedAxes(r *rig) {
	var b kernel.Builder
	fused := b.Reduce(apply(&b, kernel.Mul, b.Load(kernel.Int16), b.Position()), kernel.Sum, kernel.Int64, false)
	sum := reduceProgram(kernel.Sum, kernel.Float32, kernel.Float32, false)
	var trials []*trial
	add := func(p *kernel.Program, boxes ...device.Box) {
		trials = append(trials, r.newTrial(fmt.Sprint("summing into ", p.Type), p, r.simplified(boxes...)...))
	}
	for _, shape := range [][]int{{1, 1}, {1, 140_001}, {3, 47_001}, {33, 1025}, {300, 70}, {2500, 57}, {10_000, 3}, {5000, 1}} {
		rows, columns := r.box(sum, shape, 1, shifted), r.box(sum, shape, 1, shifted)
		columns.Operands[1].Strides = []int{1, shape[0]}
		add(sum, rows)
		add(sum, columns)
	}
	for rank := range 6 {
		for reduced := range rank + 1 {
			add(fused, r.box(fused, r.shape(rank, 6000), reduced, wild))
			add(sum, r.boxes(sum, [][]int{r.shape(rank, 3000), r.shape(rank, 50), r.shape(rank, 3000)}, reduced, transposed)...)
		}
	}
	r.check(trials...)
}

func testFold(r *rig) {
	var trials []*trial
	for _, how := range reductions {
		for _, t := range []kernel.DType{kernel.Int32, kernel.Float32} {
			p := reduceProgram(how, t, how.Accumulator(t), true)
			for _, kept := range []int{1, 40} {
				var shapes [][]int
				for _, n := range []int{1, 9000 / kept, 7, 1, 100} {
					shapes = append(shapes, []int{kept, n})
				}
				boxes := r.boxes(p, shapes, 1, shifted)
				for i, shape := range shapes {
					terms := r.generate(t, kept*shape[1], func(int) kernel.Scalar { return r.term(how, t, shape[1]) })
					boxes[i].Operands[1] = terms.access(0, shape[1], 1)
					// Each box shares all but one of its outputs with the one before, or the only one.
					boxes[i].Operands[kernel.Output].Offset = min(i, kept-1)
				}
				trials = append(trials, r.newTrial(fmt.Sprint("folding ", how, " of ", t), p, boxes...))
			}
		}
	}
	r.check(trials...)
}

func testNaNWins(r *rig) {
	const columns = 2500
	places := []int{0, 1, 31, 1024, columns - 1, -1}
	var trials []*trial
	for _, how := range reductions {
		for _, t := range []kernel.DType{kernel.Float16, kernel.Float32, kernel.Float64} {
			p := reduceProgram(how, t, t, false)
			box := r.box(p, []int{len(places), columns}, 1, plain)
			box.Operands[1] = r.generate(t, len(places)*columns, func(i int) kernel.Scalar {
				if i%columns == places[i/columns] {
					return kernel.Float(math.NaN())
				}
				return kernel.Float(pick(r, 1.0, -1.0))
			}).access(0, columns, 1)
			trials = append(trials, r.newTrial(fmt.Sprint(how, " of ", t, " with NaN"), p, box))
		}
	}
	r.check(trials...)
}

// testLongSum adds more ones and fractions than a float32 accumulator could, and must get the same bits every time.
func testLongSum(r *rig) {
	const rows, columns = 1000, 20_011
	values := r.generate(kernel.Float32, columns, func(int) kernel.Scalar { return kernel.Float(1 + r.random.ExpFloat64()*r.random.Float64()) })
	want := 0.0
	for i := range columns {
		want += rows * values.at(i).Float64()
	}
	var b kernel.Builder
	thirds := b.Reduce(apply(&b, kernel.Div, b.Load(kernel.Float32), b.Param(kernel.Float64)), kernel.Sum, kernel.Float64, false)
	run := func(p *kernel.Program, scalars ...kernel.Scalar) kernel.Scalar {
		out := r.whole(p.Type, 1, 0, 0)
		t := r.newTrial("a long sum", p, device.Box{
			Shape: []int{rows, columns}, Reduced: 2, Operands: []device.Access{out.access(0, 0, 0), values.access(0, 0, 1)},
		})
		t.launch.Scalars = scalars
		r.compile([]*trial{t})
		r.devices[0].Launch(&t.launch)
		return kernel.ScalarAt(r.download(out), p.Type, 0)
	}
	if got := run(reduceProgram(kernel.Sum, kernel.Float32, kernel.Float32, false)); got != kernel.Float(want).Cast(kernel.Float32) {
		r.Errorf("the sum is %v, want %v", got, float32(want))
	}
	first := run(thirds, kernel.Float(3))
	if !Within(1000, first, kernel.Float(want/3)) {
		r.Errorf("the sum of thirds is %v, want %v", first, want/3)
	}
	for range 2 {
		if again := run(thirds, kernel.Float(3)); again != first {
			r.Errorf("the sum of thirds is %v, and was %v", again, first)
		}
	}
}

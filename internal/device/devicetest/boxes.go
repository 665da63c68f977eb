package devicetest

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func copyProgram(t kernel.DType) *kernel.Program {
	var b kernel.Builder
	return b.Store(b.Load(t))
}

// mixedProgram has operands of several sizes, a position, and values that are used twice.
func mixedProgram() *kernel.Program {
	var b kernel.Builder
	x, y := b.Load(kernel.Int8), b.Load(kernel.Float32)
	product := apply(&b, kernel.Mul, x, y)
	chosen := apply(&b, kernel.Where, b.Load(kernel.Bool), product, b.Position())
	return b.Store(b.Cast(apply(&b, kernel.Sub, chosen, apply(&b, kernel.Add, product, y)), kernel.Int32))
}

// storingPrograms returns the mixed program, and a copy for each size of element.
func storingPrograms() []*kernel.Program {
	programs := []*kernel.Program{mixedProgram()}
	for _, t := range sizedTypes {
		programs = append(programs, copyProgram(t))
	}
	return programs
}

func testBoxes(r *rig) {
	programs := storingPrograms()
	var trials []*trial
	add := func(p *kernel.Program, d disorder, shapes ...[]int) {
		trials = append(trials, r.newTrial(fmt.Sprint("storing ", p.Type), p, r.simplified(r.boxes(p, shapes, 0, d)...)...))
	}
	for _, p := range programs {
		for d := plain; d <= wild; d++ {
			for rank := range 6 {
				add(p, d, r.shape(rank, 3000))
			}
		}
		add(p, shifted, []int{1}, []int{4099}, []int{1}, []int{15})
	}
	mixed, floats := programs[0], copyProgram(kernel.Float32)
	for d, shape := range [][]int{{140_003}, {20_001}, {517, 263}, {3, 70, 101}} {
		add(mixed, disorder(d), shape)
		add(floats, transposed, shape)
	}
	many := make([][]int, 300)
	for i := range many {
		many[i] = r.shape(i%4, 40)
	}
	add(mixed, wild, many...)
	r.check(trials...)
}

// testTranspositions has boxes whose inputs all lie across the output, with lengths round the sides of a GPU's tiles.
func testTranspositions(r *rig) {
	var trials []*trial
	for _, p := range storingPrograms() {
		boxes := r.boxes(p, [][]int{{259, 257}, {64, 128}, {17, 33}, {65, 3, 31}, {33, 2, 2, 2, 63}}, 0, shifted)
		for n, box := range boxes {
			for slot := kernel.Output + 1; slot < len(box.Operands); slot++ {
				a, stride := &box.Operands[slot], 1
				for axis, length := range box.Shape {
					a.Strides[axis], stride = stride, stride*length
				}
				if n%2 == 1 {
					a.Offset, a.Strides[0] = a.Offset+box.Shape[0]-1, -1
				}
			}
		}
		trials = append(trials, r.newTrial(fmt.Sprint("transposing to ", p.Type), p, boxes...))
	}
	r.check(trials...)
}

func testInPlace(r *rig) {
	var trials []*trial
	for _, t := range []kernel.DType{kernel.Int8, kernel.BFloat16, kernel.Float32, kernel.Complex64} {
		var b kernel.Builder
		x, y := b.Load(t), b.Load(t)
		p := b.Store(apply(&b, kernel.Add, apply(&b, kernel.Mul, x, y), x))
		for d := plain; d <= wild; d++ {
			box := r.box(p, []int{r.between(1, 9), r.between(1, 1500)}, 0, d)
			box.Operands[1] = box.Operands[kernel.Output]
			trials = append(trials, r.newTrial(fmt.Sprint("in place on ", t), p, r.simplified(box)...))
		}
	}
	r.check(trials...)
}

func testLimits(r *rig) {
	var b kernel.Builder
	sum := b.Load(kernel.Int32)
	for range kernel.MaxOperands - 2 {
		sum = apply(&b, kernel.Sub, b.Load(kernel.Int32), sum)
	}
	wide, narrow := b.Store(sum), mixedProgram()
	deep := func(long int) []int {
		shape := append(slices.Repeat([]int{2}, long), slices.Repeat([]int{1}, kernel.MaxAxes-long)...)
		r.random.Shuffle(len(shape), func(i, j int) { shape[i], shape[j] = shape[j], shape[i] })
		return shape
	}

	var counter kernel.Builder
	positions := counter.Store(counter.Position())
	far := r.box(positions, []int{5, 300}, 0, plain)
	far.Operands[1] = device.Access{Offset: 1 << 40, Strides: []int{-1 << 41, 1<<31 + 1}}

	r.check(
		r.newTrial("the most operands", wide, r.box(wide, []int{1001}, 0, plain)),
		r.newTrial("the most operands, in many boxes", wide, r.boxes(wide, slices.Repeat([][]int{{3, 5}}, 12), 0, wild)...),
		r.newTrial("the most axes", narrow, r.box(narrow, deep(13), 0, wild)),
		r.newTrial("the most operands and axes", wide, r.box(wide, deep(9), 0, wild)),
		r.newTrial("positions beyond 32 bits", positions, far),
	)
}

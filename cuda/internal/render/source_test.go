package render

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/nvrtc"
	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// samples has a launch for each way in which kernels differ.
func samples() map[string]*device.Launch {
	add, sum, square := sample.Add(f32, f32), sample.Reduce(kernel.Sum, true, f32), []int{1024, 1024}
	most := slices.Repeat([]kernel.DType{kernel.Int16}, kernel.MaxOperands-1)
	deepest := append(slices.Repeat([]int{1}, kernel.MaxAxes-1), 2)
	launches := map[string]*device.Launch{
		"mul add":         dense(sample.MulAdd(), 0, []int{large}, 0),
		"fused sum":       dense(sample.FusedSum(), 1, []int{large}, 0),
		"shuffle":         dense(sample.Shuffle(f32), 0, []int{large}, 0),
		"scatter":         dense(sample.Put(kernel.Complex128), 0, []int{large}, 0),
		"random":          dense(sample.Random(kernel.Float16), 0, []int{large}, 0),
		"general":         dense(add, 0, []int{5}, 0),
		"general sum":     dense(sum, 1, []int{5}, 0),
		"stencil":         dense(sample.Add(f32, f32, f32, f32), 0, square, 1),
		"broadcast":       dense(add, 0, square, 0, 1, 0),
		"wide tiles":      dense(sample.Add(f32), 0, []int{1 << 16, 1 << 16}, 0, 1, 1<<16),
		"deep tiles":      dense(sample.Add(f32), 0, []int{64, 2, 2, 2, 2, 64}, 0, 1, 64, 128, 256, 512, 1024),
		"boxes":           launchOf(add, sample.Dense(add, 0, square...), sample.Dense(add, 0, 8)),
		"wide":            dense(add, 0, []int{1 << 16, 1 << 16}, 0),
		"wide sum":        dense(sum, 1, []int{1 << 16, 1 << 16}, 0),
		"columns":         dense(sum, 1, square, 0, 1, 1024),
		"indirect":        dense(sample.Add(most...), 0, deepest, 0),
		"indirect reduce": dense(sample.Reduce(kernel.Max, false, most...), 1, deepest, 0),
	}
	for t := range kernel.NumDTypes {
		launches[fmt.Sprint("add ", t)] = dense(sample.Add(t, t), 0, []int{large}, 0)
		if t == kernel.Bool || t == kernel.Float16 || t.Kind() == kernel.KindComplex {
			launches[fmt.Sprint("tiles of ", t)] = dense(sample.Add(t), 0, square, 0, 1, 1024)
		}
		launches[fmt.Sprint("reduce ", t)] = dense(sample.Reduce(kernel.Reduction(t%4), t%2 == 0, t), 1, []int{large}, 0)
	}
	return launches
}

// compiles gives NVRTC a source, in a parallel test of its own.
func compiles(t *testing.T, name string, architecture int, source func() (string, error)) {
	t.Run(name, func(t *testing.T) {
		compiler, err := findNVRTC()
		if err != nil {
			t.Skipf("this needs NVRTC: %v", err)
		}
		t.Parallel()
		text, err := source()
		if err == nil {
			_, err = compiler.Compile(text, architecture)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

var findNVRTC = sync.OnceValues(func() (*nvrtc.Compiler, error) { return nvrtc.Find(nvrtc.Need{}) })

func TestEveryKindOfProgramCompiles(t *testing.T) {
	for name, l := range samples() {
		compiles(t, name, 90, func() (string, error) { return Source(l.Program, Default.Plan(nil, l)[0].Variant) })
	}
}

// Only a GPU can tell whether an op's CUDA is right. This tells, anywhere, whether it is CUDA.
func TestEveryOpCompiles(t *testing.T) {
	for ops := range slices.Chunk(kernel.Ops(), 32) {
		l := dense(sample.Ops(ops), 0, []int{5}, 0)
		compiles(t, "from "+ops[0].Name, 90, func() (string, error) { return Source(l.Program, Default.Plan(nil, l)[0].Variant) })
	}
}

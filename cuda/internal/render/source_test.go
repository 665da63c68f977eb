package render

import (
	"fmt"
	"slices"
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

func TestEveryKindOfKernelCompiles(t *testing.T) {
	compiler, err := nvrtc.Find(nvrtc.Need{})
	if err != nil {
		t.Skip(err)
	}
	compile := func(name, source string, architecture int) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := compiler.Compile(source, architecture); err != nil {
				t.Fatal(err)
			}
		})
	}
	for name, l := range samples() {
		source, err := Source(l.Program, Default.Plan(nil, l)[0].Variant)
		if err != nil {
			t.Fatal(err)
		}
		compile(name, source, 90)
	}
	for i, r := range []device.Routine{
		device.Bucket{N: 1, Type: kernel.Int32, Bins: make([]device.Bin, 1)},
		device.Bucket{N: 1, Type: kernel.Int64, Bins: make([]device.Bin, 1000)},
		device.Bucket{N: 1, Type: kernel.Int64, Bins: make([]device.Bin, 7)},
		device.Bucket{N: 1, Type: kernel.Int32, Bins: make([]device.Bin, 9)},
		device.KeepLast{N: 1, KeyType: kernel.Int32},
		device.KeepLast{N: 1 << 32, KeyType: kernel.Int64},
		device.Sort{Rows: 1, Length: 9, KeyType: kernel.Complex128, Payload: 1, PayloadType: kernel.Int64},
		device.Sort{Rows: 1, Length: 9, KeyType: kernel.Bool},
		device.Sort{Rows: 1, Length: 9999, KeyType: kernel.Complex128},
		device.Sort{Rows: 1, Length: 9999, KeyType: kernel.Float16, Payload: 1, PayloadType: kernel.Complex128},
		device.Sort{Rows: 1, Length: 1 << 30, KeyType: kernel.Float32},
		device.Sort{Rows: 1, Length: 9999, KeyType: kernel.Int64, Runs: []int{0, 1}},
		device.Search{Length: 1, N: 1, Type: kernel.Complex64},
	} {
		recipe, err := Routine(r, 0)
		if err != nil {
			t.Fatal(err)
		}
		compile(fmt.Sprintf("%T %d", r, i), recipe.Unit.Source(), 75)
	}
}

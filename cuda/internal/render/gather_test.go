package render

import (
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const cacheBytes = 48 << 20

func takeOf(t kernel.DType, indices, limit, pitch int) *device.Launch {
	p := sample.Take(t, kernel.Int32)
	b := sample.Dense(p, 0, indices)
	b.Operands[2] = device.Access{Strides: []int{0}, Pitch: pitch, Limit: limit}
	return launchOf(p, b)
}

func TestAGatherSortsOnlyWhereThatPays(t *testing.T) {
	for _, c := range []struct {
		name   string
		launch *device.Launch
		bins   int // none if the routine refuses the launch
	}{
		{"a GiB", takeOf(f32, 1<<28, 1<<28, 1), 128},
		{"a little more", takeOf(f32, 1<<28, 1<<28+1, 1), 129},
		{"larger bins", takeOf(kernel.Float64, 1<<29, 1<<29, 1), 256},
		{"too many bins", takeOf(f32, 1<<31-1, 1<<31-1, 1), 1},
		{"a source in the cache", takeOf(f32, 1<<28, 1<<20, 1), 1},
		{"few indices", takeOf(f32, 1<<22, 1<<28, 1), 1},
		{"elements narrower than keys", takeOf(kernel.Int16, 1<<28, 1<<28, 1), 1},
		{"a short index", takeOf(f32, 1000, 1000, 1), 0},
		{"a stepped source", takeOf(f32, 1<<28, 1<<28, 2), 0},
		{"an empty source", takeOf(f32, 1<<28, 0, 1), 0},
		{"no gather", dense(sample.Add(f32), 0, []int{1 << 28}, 0), 0},
	} {
		if g, ok := Default.Gather(c.launch, cacheBytes); g.bins != c.bins || ok != (c.bins > 0) || (g.Scratch() > 0) != (c.bins > 1) {
			t.Errorf("%s: got %d bins and %d bytes of scratch, want %d bins", c.name, g.bins, g.Scratch(), c.bins)
		}
	}
}

func TestGathersCompile(t *testing.T) {
	g, _ := Default.Gather(takeOf(kernel.Complex128, 1<<31-1, 1000, 1), cacheBytes)
	compiles(t, "complex128", 75, g.Source)
}

package gpu

import (
	"bytes"
	"sync"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Two devices of one context take turns at more programs than it keeps. The fake refuses a kernel that was unloaded.
func TestUnusedKernelsAreUnloadedAndLoadedAgain(t *testing.T) {
	t.Run("fake", func(t *testing.T) { outgrowModules(t, new(fake).config(1), false) })
	t.Run("GPU", func(t *testing.T) { outgrowModules(t, onGPU(t), true) })
}

func outgrowModules(t *testing.T, c Config, computes bool) {
	const kept, programs, length = 2, 9, 1 << 12
	c.GPUs = 1
	devices := open(t, c, 2)
	modules := &devices[0].(*gpuDevice).ctx.modules
	modules.kept = kept
	// sum launches a program that adds n operands.
	sum := func(d device.Device, n int, out, ones device.Span) {
		types, spans := make([]kernel.DType, n), []device.Span{out}
		for i := range types {
			types[i], spans = kernel.Uint8, append(spans, ones)
		}
		p := sample.Add(types...)
		d.Launch(compile(t, d, p, sample.Dense(p, 0, length), spans))
	}
	var both sync.WaitGroup
	for _, d := range devices {
		out, ones := alloc(t, d, length), upload(t, d, bytes.Repeat([]byte{1}, length))
		both.Go(func() {
			for turn := range 20 * programs {
				n := 2 + turn%programs
				if sum(d, n, out, ones); turn%7 == 0 && !bytes.Equal(download(t, d, out), bytes.Repeat([]byte{byte(n)}, length)) && computes {
					t.Errorf("the sum of %d ones is wrong", n)
				}
			}
			must(t, d.Finish(d.Record()))
		})
	}
	both.Wait()
	span := alloc(t, devices[0], length)
	sum(devices[0], 2+programs, span, span) // a load beside which nothing is launched
	must(t, devices[0].Finish(devices[0].Record()))
	if len(modules.loaded) > 2*kept || len(modules.kernels) > 2*kept {
		t.Errorf("%d modules are loaded, with %d kernels", len(modules.loaded), len(modules.kernels))
	}
}

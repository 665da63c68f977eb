package cpu_test

import (
	"math/rand/v2"
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, count int) []device.Device {
	devices := cpu.Open(count, 1<<30)
	t.Cleanup(func() {
		for _, d := range devices {
			must(t, d.Close())
		}
	})
	return devices
}

// randomFloats returns a buffer of n float32 values between 0 and 1.
func randomFloats(t testing.TB, d device.Device, n int) device.Span {
	buffer, err := d.Alloc(int64(4 * n))
	must(t, err)
	data, random := make([]byte, 4*min(n, 4099)), rand.New(rand.NewPCG(uint64(buffer), 0))
	for i := range len(data) / 4 {
		kernel.Float(random.Float64()).Cast(kernel.Float32).Put(data, i)
	}
	for offset := 0; offset < 4*n; offset += len(data) {
		piece := data[:min(len(data), 4*n-offset)]
		d.Upload(device.Span{Buffer: buffer, Offset: int64(offset), Bytes: int64(len(piece))}, piece)
	}
	must(t, d.Finish(d.Record()))
	return device.Span{Buffer: buffer, Bytes: int64(4 * n)}
}

func at(s device.Span, offset int, strides ...int) device.Access {
	return device.Access{Buffer: s.Buffer, Offset: offset, Strides: strides}
}

// expression builds programs over float32.
type expression struct {
	kernel.Builder
	t testing.TB
}

func (e *expression) load() kernel.Ref { return e.Load(kernel.Float32) }

func (e *expression) apply(op *kernel.Op, args ...kernel.Ref) kernel.Ref {
	var types []kernel.DType
	for _, arg := range args {
		types = append(types, e.Type(arg))
	}
	sig, err := op.Resolve(types...)
	must(e.t, err)
	return e.Apply(op, sig, args...)
}

func launch(p *kernel.Program, shape []int, reduced int, operands ...device.Access) *device.Launch {
	return &device.Launch{Program: p, Boxes: []device.Box{{Shape: shape, Reduced: reduced, Operands: operands}}}
}

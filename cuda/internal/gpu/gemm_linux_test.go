package gpu

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// antique is a driver and a GPU that are too old for any cuBLAS that xrepl loads.
type antique struct{ *fake }

func (antique) Version() int { return 11000 }

func (antique) Describe(int) (driver.GPU, error) {
	return driver.GPU{Name: "NVIDIA V100", Architecture: 70, Memory: fakeMemory}, nil
}

func TestAProductThatCannotRunIsRefusedBeforeItIsQueued(t *testing.T) {
	f := new(fake)
	c := f.config(1)
	c.Driver = antique{f}
	d := open(t, c, 1)[0]
	for dtype, want := range map[kernel.DType]string{kernel.Float32: "no cuBLAS", kernel.BFloat16: "bfloat16 on an NVIDIA V100", kernel.Int32: "BLAS has no product"} {
		one := device.Matrix{Lead: 1}
		_, _, err := d.Prepare(device.Gemm{Batch: 1, M: 1, N: 1, K: 1, A: one, B: one, C: one, Type: dtype, OutType: dtype})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: got %v, want %q", dtype, err, want)
		}
	}
	must(t, d.Finish(d.Record()))
}

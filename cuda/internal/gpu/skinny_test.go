package gpu

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// productOn multiplies dense matrices of seeded whole numbers, whose sums are exact in any order.
func productOn(t *testing.T, d device.Device, g device.Gemm) []byte {
	r := rand.New(rand.NewPCG(1, 2))
	matrix := func(elements int) device.Span {
		data := make([]byte, min(elements, 10007)*g.Type.Size())
		for i := range len(data) / g.Type.Size() {
			kernel.Int(1+r.Int64N(3)).Cast(g.Type).Put(data, i)
		}
		return upload(t, d, bytes.Repeat(data, elements/10007+1)[:elements*g.Type.Size()])
	}
	c := matrix(g.M * g.N)
	g.A.Buffer, g.B.Buffer, g.C.Buffer = matrix(g.M*g.K).Buffer, matrix(g.K*g.N).Buffer, c.Buffer
	call(t, d, g)
	return download(t, d, c)
}

func TestTheWidestAndLongestSkinnyProductsAgreeWithTheCPU(t *testing.T) {
	gpu, reference := open(t, onGPU(t), 1)[0], openCPU(t)
	for _, c := range []struct {
		dtype               kernel.DType
		length, left, right int
	}{{kernel.Float32, 40_001, 32, 32}, {kernel.Float32, 300_007, 29, 10}, {kernel.Float64, 40_001, 16, 15}} {
		tall := device.Gemm{Batch: 1, M: c.length, N: c.right, K: c.left, Type: c.dtype, OutType: c.dtype}
		tall.A.Lead, tall.B.Lead, tall.C.Lead = c.left, c.right, c.right
		deep := tall
		deep.M, deep.K, deep.A.Transposed = tall.K, tall.M, true
		for _, g := range []device.Gemm{tall, deep} {
			t.Run(fmt.Sprint(g.Type, g.M, g.N, g.K), func(t *testing.T) {
				if !bytes.Equal(productOn(t, gpu, g), productOn(t, reference, g)) {
					t.Error("the products differ")
				}
			})
		}
	}
}

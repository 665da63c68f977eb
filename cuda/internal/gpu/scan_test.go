package gpu

import (
	"bytes"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The suite's lines are too short for three levels of posts, and their totals are exact in any order.
func TestLongScansRepeatTheirBitsAndAgreeWithTheCPU(t *testing.T) {
	gpu, reference := open(t, onGPU(t), 1)[0], openCPU(t)
	for _, s := range []device.Scan{
		{How: kernel.Sum, Type: kernel.Float64, Outer: 1, Length: 6_100_001, Inner: 1},
		{How: kernel.Prod, Type: kernel.Complex128, Outer: 2, Length: 100_001, Inner: 1},
	} {
		n, r := s.Outer*s.Length, rand.New(rand.NewPCG(1, 2))
		data := make([]byte, n*s.Type.Size())
		for i := range n {
			kernel.Complex(cmplx.Rect(1, r.Float64())).Cast(s.Type).Put(data, i)
		}
		scanOn := func(d device.Device) []byte {
			in, out := upload(t, d, data), alloc(t, d, len(data))
			s.In, s.Out = in.Buffer, out.Buffer
			call(t, d, s)
			return download(t, d, out)
		}
		got, want := scanOn(gpu), scanOn(reference)
		if !bytes.Equal(got, scanOn(gpu)) {
			t.Errorf("two runs of %+v differ", s)
		}
		for i := range n {
			g, w := kernel.ScalarAt(got, s.Type, i).Complex128(), kernel.ScalarAt(want, s.Type, i).Complex128()
			if !(cmplx.Abs(g-w) <= 1e-11*cmplx.Abs(w)) {
				t.Fatalf("element %d of %+v is %v, want %v", i, s, g, w)
			}
		}
	}
}

package kernel_test

import (
	"math"
	"testing"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestHalvesRoundOnceToNearestEven(t *testing.T) {
	for _, half := range []kernel.DType{kernel.Float16, kernel.BFloat16} {
		element := func(bits uint64) kernel.Scalar { return kernel.Scalar{Type: half, Bits: [2]uint64{bits}} }
		expect := func(x kernel.Scalar, want uint64) {
			if got := x.Cast(half); got != element(want) {
				t.Fatalf("%v of %v as %v is %v, want %v", x, x.Type, half, got, element(want))
			}
		}
		for bits := uint64(0); !math.IsInf(element(bits+1).Float64(), 0); bits++ {
			tie := (element(bits).Float64() + element(bits+1).Float64()) / 2
			expect(kernel.Float(math.Nextafter(tie, 0)), bits)
			expect(kernel.Float(tie), bits+bits&1)
			expect(kernel.Float(-math.Nextafter(tie, math.MaxFloat64)), 0x8000|(bits+1))
			if whole := uint64(min(tie, 0x1p63)); float64(whole) == tie {
				expect(kernel.Uint(whole-1), bits)
				expect(kernel.Uint(whole), bits+bits&1)
				expect(kernel.Int(-int64(whole+1)), 0x8000|(bits+1))
			}
		}
	}
}

func TestFloatsBeyondAnIntegersRange(t *testing.T) {
	for _, c := range []struct {
		from float64
		to   kernel.DType
		want string
	}{
		{-1, kernel.Uint8, "255"},
		{300.7, kernel.Int8, "44"},
		{math.NaN(), kernel.Int16, "0"},
		{3e9, kernel.Int32, "-2147483648"},
		{-1, kernel.Uint32, "4294967295"},
		{math.Inf(1), kernel.Int64, "-9223372036854775808"},
		{math.NaN(), kernel.Uint64, "9223372036854775808"},
		{0x1.8p63, kernel.Uint64, "13835058055282163712"},
		{0x1p64, kernel.Uint64, "0"},
	} {
		if got := kernel.Float(c.from).Cast(c.to).String(); got != c.want {
			t.Errorf("%v as %v is %s, want %s", c.from, c.to, got, c.want)
		}
	}
}

func TestConvertCastsEachElement(t *testing.T) {
	const n = 200
	for from := range kernel.NumDTypes {
		src := make([]byte, n*from.Size())
		for i := range n {
			kernel.Complex(complex(float64(i)*1.5-30, 1)).Cast(from).Put(src, i)
		}
		for to := range kernel.NumDTypes {
			dst := make([]byte, n*to.Size())
			kernel.Convert(nil, to, nil, from)
			kernel.Convert(dst, to, src, from)
			for i := range n {
				if got, want := kernel.ScalarAt(dst, to, i), kernel.ScalarAt(src, from, i).Cast(to); got != want {
					t.Fatalf("%v to %v: element %d is %v, want %v", from, to, i, got, want)
				}
			}
		}
	}
}

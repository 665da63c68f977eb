package kernel_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestRefusalsNameTheDTypes(t *testing.T) {
	for _, c := range []struct {
		op       *kernel.Op
		operands []kernel.DType
		want     string
	}{
		{kernel.And, []kernel.DType{kernel.Float32, kernel.Float32}, "is not defined for float32"},
		{kernel.Shl, []kernel.DType{kernel.Int8, kernel.Float32}, "is not defined for int8 and float32"},
		{kernel.Or, []kernel.DType{kernel.Int64, kernel.Uint64}, "is not defined for int64 and uint64, which promote to float64"},
		{kernel.Sub, []kernel.DType{kernel.Bool, kernel.Bool}, "is not defined for bool; use Xor"},
		{kernel.Neg, []kernel.DType{kernel.Bool}, "is not defined for bool; use Not"},
		{kernel.Floor, []kernel.DType{kernel.Complex64}, "is not defined for complex64"},
		{kernel.Add, []kernel.DType{kernel.Int8}, "takes 2 operands, not 1"},
	} {
		if _, err := c.op.Resolve(c.operands...); err == nil || err.Error() != c.want {
			t.Errorf("%v of %v: got %v, want %q", c.op, c.operands, err, c.want)
		}
	}
}

func TestIdentitiesChangeNothing(t *testing.T) {
	inputs := valuesByDType(golden(t)["two"])
	for _, r := range []kernel.Reduction{kernel.Sum, kernel.Prod, kernel.Min, kernel.Max} {
		for dtype, values := range inputs {
			accumulator := r.Accumulator(kernel.DType(dtype))
			for _, x := range values {
				x = x.Cast(accumulator)
				if got := eval(t, r.Op(), r.Identity(accumulator), x); eval(t, kernel.IsFinite, x).Bool() && !eval(t, kernel.Eq, got, x).Bool() {
					t.Errorf("%v of %v in %v is %v", r, x, accumulator, got)
				}
			}
		}
	}
}

func TestPreludeForAProgramDeclaresWhatItCalls(t *testing.T) {
	names := regexp.MustCompile(`xr_\w+`)
	for _, op := range kernel.Ops() {
		for _, sig := range op.Signatures() {
			var b kernel.Builder
			var args []kernel.Ref
			for _, dtype := range sig.In[:op.Arity] {
				args = append(args, b.Load(dtype))
			}
			prelude, expr := kernel.CUDAPreludeFor(b.Store(b.Apply(op, sig, args...))), op.CUDA(sig, []string{"a", "b", "c"}[:op.Arity]...)
			if strings.ContainsAny(expr, "$#") {
				t.Errorf("%v of %v has a placeholder left: %s", op, sig.In, expr)
			}
			for _, name := range names.FindAllString(expr, -1) {
				if !strings.Contains(prelude, " "+name) {
					t.Errorf("%v of %v calls %s, which its prelude lacks", op, sig.In, name)
				}
			}
		}
	}
}

package fourier

import (
	"math"
	"math/big"
	"math/cmplx"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

func TestChirpsStayExactWhereSquaresOverflow(t *testing.T) {
	const n = maxLength - 87
	if err := engine.Configure("cpu:1", 0); err != nil {
		t.Fatal(err)
	}
	for _, j := range []int{0, 5, 1<<32 + 12345, 987_654_321_012, n - 1, n} {
		var got kernel.Scalar
		if err := engine.Do("chirp", func(op *engine.Op) error {
			f, err := op.Place(kernel.Complex128, []int{}, plan.On(0))
			if err != nil {
				return err
			}
			a, err := op.Compute(f, chirp(engine.Integer(j), n, device.Forward))
			if err == nil {
				got, err = op.Item(a, exchange.Elements)
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
		square := new(big.Int).Exp(big.NewInt(int64(j)), big.NewInt(2), big.NewInt(2*n))
		if want := cmplx.Rect(1, -math.Pi*float64(square.Int64())/n); !(cmplx.Abs(got.Complex128()-want) < 2e-15) {
			t.Errorf("the chirp at %d is %v, want %v", j, got, want)
		}
	}
}

package xarray_test

import (
	"math"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

func TestArangeKeepsItsSecondValue(t *testing.T) {
	same(t, "the values", xp.Arange(0.383956024909889, 2, xp.Float32).Float32s(), []float32{0.383956024909889, 1.383956024909889})
}

func TestClipPromotesItsThreeOperandsTogether(t *testing.T) {
	prints(t, "float32 complex64 [1000 1000]",
		xp.Ones(2, xp.Bool).Clip(3, []float32{5}).DType(),
		xp.Ones(2, xp.Int16).Clip(1i, []float32{5}).DType(),
		xp.Ones(2, xp.Int8).Clip(1000, []int32{2000}))
	refuses(t, func() { xp.Ones(2, xp.Bool).Clip(-1, []uint16{7}) }, "-1", "uint16")
}

func TestPutAndAddAtWriteOneNumber(t *testing.T) {
	prints(t, "[7 1 2 3 9]", xp.Arange(5).Put([]int{0, 4}, 7).AddAt([]int{4, 4}, 1))
	prints(t, "[0 1 2 7]", xp.Arange(4).Acquire(xp.Host).Put([]int{3}, 7))
}

func TestConcatPromotesFromTheHighestKind(t *testing.T) {
	arrays := []*xp.Array{xp.Ones(1, xp.Int8), xp.Ones(1, xp.Uint8), xp.Ones(1, xp.Float16)}
	same(t, "the dtype", xp.Concat(arrays, 0).DType(), xp.Float16)
}

func TestWhereKeepsTheDigitsOfAHugeInteger(t *testing.T) {
	same[any](t, "the values", xp.Where([]bool{true, false}, uint64(1<<64-1), 5).Values(), []uint64{1<<64 - 1, 5})
	refuses(t, func() { xp.Where([]bool{true}, uint64(1<<64-1), -5) }, "-5", "uint64")
}

func TestPowOfAHalfIsSqrtAndOfNothingIsNoError(t *testing.T) {
	roots := xp.From([]float64{math.Copysign(0, -1), math.Inf(-1), 9}).Pow(0.5)
	prints(t, "[-0 NaN 3] []", roots.Float64s(), xp.Arange(0).Pow(-2))
}

package xarray_test

import (
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// These values are NumPy's.

func TestArangeKeepsItsSecondValue(t *testing.T) {
	same(t, "the values", xp.Arange(0.383956024909889, 2, xp.Float32).Float32s(), []float32{0.383956024909889, 1.383956024909889})
}

func TestClipPromotesItsThreeOperandsTogether(t *testing.T) {
	prints(t, "float32 complex64 [1000 1000]",
		xp.Ones(2, xp.Bool).Clip(3, []float32{5}).DType(),
		xp.Ones(2, xp.Int16).Clip(1i, []float32{5}).DType(),
		xp.Ones(2, xp.Int8).Clip(1000, []int32{2000}))
}

func TestPutAndAddAtWriteOneNumber(t *testing.T) {
	prints(t, "[7 1 2 3 9]", xp.Arange(5).Put([]int{0, 4}, 7).AddAt([]int{4, 4}, 1))
	prints(t, "[0 1 2 7]", xp.Arange(4).Acquire(xp.Host).Put([]int{3}, 7))
}

package cores

import (
	"slices"
	"testing"
	"unsafe"
)

func TestLoansBeginALineAndDoNotOverlap(t *testing.T) {
	for _, n := range []int{1, 1000, 3, 1200, 5000} {
		ones, first := Borrow[int32](n)
		twos, second := Borrow[float64](n)
		for i := range n {
			ones[i], twos[i] = 1, 2
		}
		if !slices.Equal(ones, slices.Repeat([]int32{1}, n)) || !slices.Equal(twos, slices.Repeat([]float64{2}, n)) {
			t.Errorf("two loans of %d values overlap", n)
		}
		if (uintptr(unsafe.Pointer(&ones[0]))|uintptr(unsafe.Pointer(&twos[0])))%LineBytes != 0 {
			t.Errorf("loans of %d values begin at %p and %p", n, ones, twos)
		}
		first.End()
		second.End()
	}
}

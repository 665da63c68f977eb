package intmath

import "testing"

func TestMulDivKeepsAProductBeyond64Bits(t *testing.T) {
	// n·999/1000 is n - n/1000, and 2^58 ends in 744.
	const n = 1 << 58
	if quotient, remainder := MulDiv(n, 999, 1000); quotient != n-n/1000-1 || remainder != 1000-744 {
		t.Errorf("got %d, remainder %d", quotient, remainder)
	}
}

package interp

import (
	"testing"
	"time"
)

func TestOnlyTheCodeOfAMagicMayGoOnInTheNextLine(t *testing.T) {
	for _, m := range ownMagics() {
		if m.name[0] != '%' {
			continue
		}
		if got, want := Incomplete(m.name+" f("), m.operand == codeOperand; got != want {
			t.Errorf("Incomplete(%q) = %v, want %v", m.name+" f(", got, want)
		}
	}
}

func TestTheMedianOfAnEvenNumberOfRoundsLiesBetweenTheMiddleTwo(t *testing.T) {
	if odd, even := median([]time.Duration{1, 2, 9}), median([]time.Duration{1, 2, 4, 9}); odd != 2 || even != 3 {
		t.Errorf("got %d and %d, want 2 and 3", odd, even)
	}
}

package kernel

import "testing"

func TestEqualProgramsAreOneAndOutlastTheirBuilder(t *testing.T) {
	var b Builder
	build := func(from, to DType) *Program {
		b.Reset()
		return b.Store(b.Cast(b.Load(from), to))
	}
	first, other := build(Int8, Float32), build(Uint16, Float64)
	if again := build(Int8, Float32); again != first || other == first {
		t.Errorf("the programs are %p, %p and %p; want the first and the last equal", first, other, again)
	}
	if other.Nodes[0].Type != Uint16 || other.Operands != 2 {
		t.Errorf("a later program changed an earlier one to %+v", other)
	}
}

func TestAProgramThatIsNotBuiltAgainIsForgotten(t *testing.T) {
	var b Builder
	build := func(n int) *Program { // one for each n
		b.Reset()
		x := b.Load(Int8)
		for ; n > 0; n /= 2 {
			x = b.Cast(b.Cast(x, []DType{Int16, Int32}[n%2]), Int8)
		}
		return b.Store(x)
	}
	unused, used := build(0), build(1)
	for n := range 2 * KeptPrograms {
		if build(2 + n); build(1) != used {
			t.Fatalf("a program in use was made anew after %d others", n)
		}
	}
	if build(0) == unused {
		t.Error("the table of programs forgets nothing")
	}
}

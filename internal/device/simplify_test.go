package device

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// visits counts the points of a box by where its three operands lie at them.
func visits(b Box) map[[3]int]int {
	counts := map[[3]int]int{}
	for n := range b.Points() {
		at := [3]int{b.Operands[0].Offset, b.Operands[1].Offset, b.Operands[2].Offset}
		for axis, length := range b.Shape {
			for i := range at {
				at[i] += n % length * b.Operands[i].Strides[axis]
			}
			n /= length
		}
		counts[at]++
	}
	return counts
}

func TestASimplifiedBoxVisitsTheSameElements(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		b := Box{Shape: make([]int, r.IntN(5)), Operands: make([]Access, 3)}
		b.Reduced = r.IntN(len(b.Shape) + 1)
		for axis := range b.Shape {
			b.Shape[axis] = 1 + r.IntN(3)
			for i := range b.Operands {
				stride := []int{0, 1, 2, 3, 6, -1, -2, -3}[r.IntN(8)]
				if i == 0 && axis >= len(b.Shape)-b.Reduced {
					stride = 0
				}
				b.Operands[i].Strides = append(b.Operands[i].Strides, stride)
			}
		}
		s := b.Simplify()
		combined := func(b Box) int { return (&Box{Shape: b.Shape[len(b.Shape)-b.Reduced:]}).Points() }
		if !maps.Equal(visits(s), visits(b)) || combined(s) != combined(b) || slices.Contains(s.Shape, 1) {
			t.Fatalf("%+v became %+v", b, s)
		}
	}
}

func TestADenseBoxBecomesOneRun(t *testing.T) {
	reversed := Access{Offset: 23, Strides: []int{-1, -12, -4}}
	b := Box{Shape: []int{4, 2, 3}, Operands: []Access{reversed, reversed}}
	s := b.Simplify()
	if !slices.Equal(s.Shape, []int{24}) || s.Operands[1].Offset != 0 || !slices.Equal(s.Operands[1].Strides, []int{1}) {
		t.Errorf("got %+v", s)
	}
}

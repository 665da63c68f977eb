package random

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Case is a kernel with what it is launched with.
type Case struct {
	Kind gokernel.Kind
	Name string // of the kernel's function, as "For12". The names that it needs start with it, so cases can share a file.
	// Source declares the function and what it needs, but for what File adds.
	Source string
	// Grid has a team for each element of Map and each index of For.
	Grid   gokernel.Grid
	Args   []Arg
	Result kernel.DType // of Map
}

// Arg is an array or a number. The arrays of Map have Grid.League elements, and it has one at least.
type Arg struct {
	DType kernel.DType
	Array bool
	Data  []byte
}

// Len returns the number of elements.
func (a Arg) Len() int { return len(a.Data) / a.DType.Size() }

// Scalar returns the value of a number.
func (a Arg) Scalar() kernel.Scalar { return kernel.ScalarAt(a.Data, a.DType, 0) }

// Program returns a kernel that does not fault.
func Program(kind gokernel.Kind, seed int) Case {
	return generate(kind, seed, fmt.Sprint(kind.String(), seed), false)
}

// riskyProgram returns a kernel that lacks some guards of its indices, divisors and shift counts, and so may fault.
func riskyProgram(kind gokernel.Kind, seed int) Case {
	return generate(kind, seed, fmt.Sprint("Risky", kind.String(), seed), true)
}

// Batch returns the cases of some seeds. The kinds take turns, and every fourth case is risky.
func Batch(first, count int) []Case {
	cases := make([]Case, count)
	for i := range cases {
		if seed, kind := first+i, gokernel.Kind((first+i)%3); seed%4 == 3 {
			cases[i] = riskyProgram(kind, seed)
		} else {
			cases[i] = Program(kind, seed)
		}
	}
	return cases
}

// shared declares what all cases use. It and they need the imports math and xp.
const shared = `
func plain(x float64) float64 {
	if math.IsNaN(x) {
		return 7
	}
	return x
}

func small(x float64) float64 {
	if x > -120 && x < 120 {
		return x
	}
	return 3.5
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

var _ xp.Team
`

// File returns the text of a file of package main that declares the cases, and no func main.
func File(cases ...Case) string {
	return "package main\n\nimport (\n\t\"math\"\n\n\txp \"github.com/xrepl-go/xrepl/xarray\"\n)\n" + Declarations(cases...)
}

// Declarations returns what File has after its imports.
func Declarations(cases ...Case) string {
	var text strings.Builder
	text.WriteString(shared)
	for _, c := range cases {
		text.WriteString("\n" + c.Source)
	}
	return text.String()
}

// data returns n values, among them those at the edges of their type.
func data(r *rand.Rand, t kernel.DType, n int) []byte {
	float := func() float64 {
		edges := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, 2.5, 1e30, -1e-40, 5e-324, math.Inf(1), math.Inf(-1), math.NaN()}
		if r.IntN(6) == 0 {
			return edges[r.IntN(len(edges))]
		}
		return float64(r.Int64N(1<<40)-1<<39) / (1 << 35)
	}
	bytes := make([]byte, n*t.Size())
	for i := range n {
		top := int64(1) << (8*min(t.Size(), 8) - 1)
		value := kernel.Int([]int64{r.Int64N(10), r.Int64N(41) - 20, int64(r.Uint64()), top - r.Int64N(2), -r.Int64N(2)}[r.IntN(5)])
		switch t {
		case kernel.Bool:
			value = kernel.Boolean(r.IntN(2) == 0)
		case kernel.Float32, kernel.Float64:
			value = kernel.Float(float())
		case kernel.Complex64, kernel.Complex128:
			value = kernel.Complex(complex(float(), float()))
		}
		value.Cast(t).Put(bytes, i)
	}
	return bytes
}

package translate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
)

func linesOf(k *gokernel.Kernel) (lines []*gokernel.Line) {
	for s := range gokernel.Statements(k.Body) {
		if line, ok := s.(*gokernel.Line); ok {
			lines = append(lines, line)
		}
	}
	return lines
}

func lineWith(k *gokernel.Kernel, text string) *gokernel.Line {
	lines := linesOf(k)
	return lines[slices.IndexFunc(lines, func(l *gokernel.Line) bool { return strings.Contains(l.Text, text) })]
}

// probed says what an expression is when thread 0 first comes to a line.
func probed(t *testing.T, in *replay.Input, line *gokernel.Line, expression string) string {
	p, err := line.Scope.Probe(expression)
	switch {
	case err != nil:
		return "error: " + err.Error()
	case p.Value == nil && p.Len == nil:
		return fmt.Sprint(p.GoType, p.Fields)
	}
	stepper, err := replay.Start(t.Context(), in, 0)
	if err == nil && stepper.Thread().Line() != line {
		_, err = stepper.Continue(t.Context(), func(thread *replay.Thread) bool { return thread.Line() == line })
	}
	if err != nil {
		t.Fatal(err)
	}
	answer, err := stepper.Ask(t.Context(), stepper.Thread(), replay.NewQuery(in, p))
	if err != nil {
		return "fault: " + err.Error()
	}
	return fmt.Sprint(p.GoType, " ", answer.Value)
}

// stopped is a kernel with names of every kind in scope at the line that is marked "here".
const stopped = `
const width = 4
var unused int
type pair struct{ x, y int32 }
func sum(s []int) (n int) { for ; len(s) > 0; s = s[1:] { n += s[0] }; return }
func poke(s []int) int { s[0]++; return 0 }
func spare() int { return 1 }
func half[T float32 | int](x T) T {
	return x / 2 // in half
}
func k(t xp.Team, a, b []int) {
	x, p := 3, pair{5, 6}
	bump := func() int { x++; return x }
	a, b = b, a
	for i := range 1 {
		const step = 10
		row, q := [width]int{7, 8}, &p
		x := half(float32(sum(row[:]) + poke(a) + bump() + i))
		_, _ = x, q // here
		later := 0
		_ = later
	}
}`

func TestAProbeStandsAtItsLine(t *testing.T) {
	k := kernelOf(t, gokernel.Teams, stopped)
	line, in := lineWith(k, "// here"), input(k, gokernel.Grid{League: 1, Size: 1}, []int{1, 2}, []int{30, 40, 50})
	if got, want := strings.Join(line.Scope.Names(), " "), "t a b p bump i row q x"; got != want {
		t.Errorf("the names are %s, want %s", got, want)
	}
	for expression, want := range map[string]string{
		"x * 2":                    "float32 19",
		"a[0] + b[1] + step*width": "int 73",
		"a":                        "[]int 3",
		"row":                      "[4]int 4",
		"q":                        "*pair[x y]",
		"(q).y + p.x":              "int32 11",
		"p == pair{x: 5, y: 6}":    "bool true",
		"bump":                     "func() int[]",
		"t.Size() + t.Rank()":      "int 1",
		"math.Sqrt(16) + math.E*0": "float64 4",
		"sum(a) + sum(row[1:])":    "int 129",
		"half(7)":                  "int 3",
		"i > 0 && a[9] > 0":        "bool false",
		"a[i+3]":                   "fault: a[3]: index out of range with length 3",
		"later":                    "error: undefined: later",
		"x +":                      "error: expected operand, found 'EOF'",
		"pair":                     "error: pair is a type, not a value",
		"unused":                   "error: the kernel does not use unused, so the launch did not keep it",
		"spare()":                  "error: the kernel does not use spare, so the launch did not keep it",
		"poke(a)":                  "error: the expression would change",
		"poke(row[:])":             "error: the expression would change",
		"bump()":                   "error: the expression would change",
		"t.Barrier()":              "error: the expression would change",
		"t.Int32s(1)":              "error: the expression would change",
		"func() { a = b }()":       "error: the expression would change",
		`"text"`:                   "error: a kernel cannot use a string",
	} {
		got := probed(t, in, line, expression)
		if isError := strings.HasPrefix(want, "error: "); !strings.HasPrefix(got, want) || !isError && got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
	inner := lineWith(k, "// in half")
	if got := probed(t, in, inner, "x + T(1)"); got != "float32 20" {
		t.Errorf("in a generic function: got %s", got)
	}
	if f := inner.Frame; f.Function != "half" || f.First != 9 || len(f.Lines) != 3 || f.Caller.Pos.Line != 19 || f.Caller.Frame.Caller != nil {
		t.Errorf("the frame is %+v", f)
	}
}

func TestAProbeSeesWhatTheKernelCaptures(t *testing.T) {
	w := newWorld(t, withSettings)
	w.values["scale"], w.values["s"] = 2.0, settings{"a", true, [3]float32{1, 2, 3}, &struct{ offset int8 }{}}
	k, values, err := w.kernel()
	if err != nil {
		t.Fatal(err)
	}
	in := input(k, threads(1), []float64{0})
	in.Scalars = values
	if got := probed(t, in, linesOf(k)[0], "scaled(s.weights[i+2]) + scale"); got != "float64 8" {
		t.Errorf("got %s", got)
	}
}

func TestEachStatementAndTestHasALine(t *testing.T) {
	k := kernelOf(t, gokernel.For, `func k(i int, a []int) {
		for n := 0; n < i; n++ {
			if a[n] > 0 {
				continue
			} else if x := a[0]; x > 0 {
				var y int
				a[y]++
			}
		}
		for range a {
			switch {
			case i > 1:
				return
			}
		}
	}`)
	var got []int
	for _, line := range linesOf(k) {
		got = append(got, line.Pos.Line)
	}
	if want := []int{3, 4, 5, 6, 6, 7, 8, 3, 11, 12, 13, 14, 11}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

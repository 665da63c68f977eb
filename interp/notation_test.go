package interp_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

// A term is one expression in notation and in calls.
type term struct {
	notation, calls string
	binds           int // Go's precedence; then 6 for a sign, 7 for a power and 8 for an operand
}

func (x term) within(binds int) string {
	if x.binds < binds {
		return "(" + x.notation + ")"
	}
	return x.notation
}

// randomTerm returns an array of shape [4], with as few parentheses as it can have.
func randomTerm(random *rand.Rand, depth int) term {
	if depth == 0 {
		name := pick(random, "i", "u", "f")
		return term{name, name, 8}
	}
	x := randomTerm(random, depth-1)
	switch random.IntN(6) {
	case 0:
		sign := pick(random, [2]string{"-", "Neg"}, [2]string{"^", "Not"}, [2]string{"+", "Copy"})
		return term{sign[0] + " " + x.within(6), x.calls + "." + sign[1] + "()", 6}
	case 1:
		index := pick(random, [2]string{"::-1", `Slice("::-1")`}, [2]string{"n-2:", `Slice("0:")`}, [2]string{"None, ...][0", `Slice("...")`},
			[2]string{"[]int{3, 0, 0, 1}", "Take([]int{3, 0, 0, 1})"}, [2]string{"i > 0", "Filter(i.Gt(0))"})
		return term{x.within(8) + "[" + index[0] + "]", x.calls + "." + index[1], 8}
	}
	y := randomTerm(random, random.IntN(depth))
	if plain := pick(random, "", "", "", "2", "n", "1.5", "[]int{1, 0, 2, 1}"); plain != "" {
		y = term{plain, plain, 8}
	}
	if random.IntN(2) == 0 {
		x, y = y, x
	}
	o := pick(random, []term{
		{"+", "Add", 4}, {"-", "Sub", 4}, {"|", "Or", 4}, {"^", "Xor", 4}, {"*", "Mul", 5}, {"/", "Div", 5}, {"%", "Mod", 5}, {"&", "And", 5},
		{"<<", "Shl", 5}, {">>", "Shr", 5}, {"**", "Pow", 7}, {"**", "Pow", 7},
		{"==", "Eq", 3}, {"!=", "Ne", 3}, {"<", "Lt", 3}, {"<=", "Le", 3}, {">", "Gt", 3}, {">=", "Ge", 3},
	}...)
	left, right := max(o.binds, 4), o.binds+1
	if o.notation == "**" {
		left, right = 8, 6
	}
	return term{x.within(left) + " " + o.notation + " " + y.within(right), fmt.Sprintf("xp.%s(%s, %s)", o.calls, x.calls, y.calls), o.binds}
}

func TestNotationEqualsItsCalls(t *testing.T) {
	const trials = 300
	c := newConsole(t, interp.Options{Stderr: io.Discard}) // some of the notation earns a warning
	c.prepare("%status off", "i, u, f, n := xp.Arange(1, 5), xp.Arange(4, xp.Uint8), xp.Linspace(0.5, 2, 4, xp.Float32), 2")
	random, valid := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		x := randomTerm(random, 1+random.IntN(4))
		show := "r := %s; fmt.Println(r.DType(), r.Values())"
		want, wantErr := c.output(fmt.Sprintf(show, x.calls))
		got, err := c.output(fmt.Sprintf(show, x.notation))
		if got != want || (err == nil) != (wantErr == nil) {
			t.Errorf("%s gives %s (%v), but %s gives %s (%v)", x.notation, got, err, x.calls, want, wantErr)
		}
		if err == nil {
			valid++
		}
	}
	if valid < trials/2 {
		t.Errorf("only %d of %d expressions have a value", valid, trials)
	}
}

func TestIndicesReadAndWriteAsInNumPy(t *testing.T) {
	c := quietConsole(t, `
func fresh() *xp.Array { return xp.Arange(120).Reshape(2, 3, 4, 5) }
func checksum(a *xp.Array) int { return (a.Reshape(a.Size()) * xp.Arange(1, a.Size()+1)**2).Sum().Int() }
func ramp(shape []int) *xp.Array { return -xp.Arange(xp.Zeros(shape).Size()).Reshape(shape...) }`)
	for _, line := range strings.Split(strings.TrimSpace(read(t, "testdata/numpy/indices.txt")), "\n")[1:] {
		index, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		got, err := c.output(fmt.Sprintf(`part, distinct, row, raised := fresh()[%s], fresh(), fresh(), fresh()
distinct[%[1]s] = ramp(part.Shape())
row[%[1]s] = ramp(part.Shape()[max(part.NDim()-1, 0):])
raised[%[1]s] += 1000
fmt.Println(part.Shape(), checksum(part), checksum(distinct), checksum(row), checksum(raised))`, index))
		if got != want {
			t.Errorf("[%s] gives %s (%v), want %s", index, got, err, want)
		}
	}
}

// Each factor looks like notation, or has an array in it, and is plain Go with a known value.
func TestGoThatLooksLikeNotationStaysGo(t *testing.T) {
	c := quietConsole(t, `
func second[T, U any](_ T, u U) U { return u }
func count(ok bool) int { if ok { return 2 }; return 1 }
a, n, s := xp.Arange(3), 3, []int{1, 2, 3, 4}
p, list, keyed, held := &n, []*xp.Array{a, a}, map[*xp.Array]int{a: 5}, any(a)
pp := &p`)
	type factor struct {
		text  string
		value int
	}
	factors := []factor{
		{"n", 3}, {"-2", -2}, {"*p", 3}, {"**pp", 3}, {"s[1]", 2}, {"cap(s[0:1:3])", 3}, {"keyed[a]", 5}, {"len(list[1:])", 1},
		{"second[*xp.Array, int](a, 7)", 7}, {"count(a != nil)", 2}, {"count(held == a)", 2}, {"count(&a == &list[0])", 1},
		{`len("a[::2] @ b")`, 10}, {"[...]int{4, 6}[1]", 6}, {"count([1]*xp.Array{a} == [1]*xp.Array{a})", 2}, {"/* a**2 */ 1", 1},
		{"(a + 1)[1].Int()", 2}, {"*second(a*2, p)", 3},
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		text, sum, product := "n", 0, 3
		for range 6 {
			next := pick(random, factors...)
			switch random.IntN(4) {
			case 0:
				text, sum, product = text+" + "+next.text, sum+product, next.value
			case 1:
				text, product = text+" / "+next.text, product/next.value
			default:
				text, product = text+"*"+strings.Replace(next.text, "/*", " /*", 1), product*next.value
			}
		}
		if got, err := c.output("fmt.Println(" + text + ")"); got != fmt.Sprint(sum+product) {
			t.Errorf("%s gives %s (%v), want %d", text, got, err, sum+product)
		}
	}
}

func TestNotationKeepsNoArrayAlive(t *testing.T) {
	c := quietConsole(t, `
func live() (bytes int64) {
	xp.Collect()
	for d := range xp.NumDevices() { bytes += xp.Memory(d).InUse }
	return bytes
}
func work() int64 {
	before := live()
	a := xp.Ones(1 << 16).Eval()
	b := (-a[1:] + a[:-1]).Eval()
	a[1:] = b
	a[a > 0] += 1
	a[0], b[1] = b[1], a[0]
	a, b = nil, nil
	return live() - before
}`)
	if got, err := c.output("fmt.Println(work() <= 0)"); got != "true" {
		t.Errorf("memory stays in use (%v)", err)
	}
}

func TestAtIsMatMul(t *testing.T) {
	c := quietConsole(t, "m, v := xp.Arange(4).Reshape(2, 2), xp.Ones(2, xp.Int64)")
	for _, step := range []struct{ cell, want string }{
		{"m @= xp.Eye(2, xp.Int64)\nfmt.Println(1 + m @ m.T() @ v * 2)", "[ 9 33]"},
		{"p := []int{1, 2} @ m.Reshard(xp.On(0))\nfmt.Println(p, p.Layout())", "[4 7] on(0)"},
		{"m @= v", "the result is int64[2], which cannot be written in place to int64[2 2]"},
		{"m @= xp.Eye(2)", "the result is float64[2 2], which cannot be written in place"},
		{"m @ 2", "use Mul"},
		{"fmt.Println(m.Ints())", "[0 1 2 3]"},
	} {
		if got, err := c.output(step.cell); !strings.Contains(fmt.Sprint(got, err), step.want) {
			t.Errorf("%s: got %q (%v), want %q", step.cell, got, err, step.want)
		}
	}
}

func BenchmarkNotation(b *testing.B) {
	var long strings.Builder
	for i := range 500 {
		fmt.Fprintf(&long, "v%d := v%d[::-1]*2 + 1\n", i+1, i)
	}
	for name, cell := range map[string]string{
		"expression": "a[1:] - a[:-1];",
		"write":      "a[::2] += 1;",
		"500 lines":  "func f(v0 *xp.Array) *xp.Array {\n" + long.String() + "return v500 }",
	} {
		b.Run(name, func(b *testing.B) {
			s := interp.NewSession(interp.Options{})
			execute(b, s, "a := xp.Arange(20)")
			for b.Loop() {
				execute(b, s, cell)
			}
		})
	}
}

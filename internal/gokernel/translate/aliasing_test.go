package translate_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/random"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The grammar of kernels in which arrays, slices and pointers overlap. <n>, <r>, <p> and <s> are a number, a row, a pair and a slice,
// and their capitals are places that hold one. <k> is an index. The first rule of each has no hole. Every slice has five elements.
var aliasRules = map[rune][]string{
	'n': {"7", "<N>", "(<n> + 3*<n>)", "<r>[<k>]", "total(<s>)", "first(<r>)", "poke(<s>)", "<p>.n", "int64(bit(<r> == <r>))", "int64(bit(<p> != <p>))"},
	'N': {"a[2]", "<R>[<k>]", "<s>[<k>]", "<P>.n", "*at(<s>, <k>)"},
	'k': {"1", "4", "uint64(<N>)%5"},
	'r': {"row{1, 2, 3}", "<R>", "row{<n>, 3: <n>}", "turned(<r>)", "<p>.u", "row(<s>)", "either(<n>, <r>, <r>)"},
	'R': {"grid[0]", "grid[uint64(<N>)%2]", "<P>.u", "<P>.v"},
	'p': {"pair{n: 5}", "<P>", "pair{<r>, <r>, <n>}"},
	'P': {"pairs[1]", "pairs[uint64(<N>)%2]"},
	's': {"a[1:6]", "<S>", "<R>[:]", "a[uint64(<N>)%3:][:5]", "pick(<n>, <s>, <s>)", "<s>[:5]"},
	'S': {"views[0]", "views[uint64(<N>)%2]"},
}

var aliasStatements = []string{
	"<N> = <n>", "<N> += <n>", "<R> = <r>", "<P> = <p>", "<S> = <s>", "<N>, <R> = <n>, <r>", "<R>, <N>, <P> = <r>, <n>, <p>",
	"<S>, <N> = <s>, <n>", "<R>, <R> = <r>, <r>", "copy(<s>[1:], <s>)", "copy(<s>, <s>[2:])", "spoil(<r>, <s>)", "see(<n>)",
}

const aliasPrelude = `
	type row = [5]int64
	type pair struct { u, v row; n int64 }
	see := func(x int64) { out[0] = out[0]*31 + x }
	total := func(s []int64) (sum int64) { for ; len(s) > 0; s = s[1:] { sum = sum*3 + s[0] }; return }
	first := func(r row) int64 { return r[0] }
	turned := func(r row) row { r[0], r[4] = r[4], r[0]; return r }
	either := func(n int64, x, y row) row { if n%2 == 0 { return x }; return y }
	pick := func(n int64, x, y []int64) []int64 { if n%2 == 0 { return x }; return y }
	at := func(s []int64, k uint64) *int64 { return &s[k] }
	spoil := func(r row, s []int64) { s[0] += 11; see(r[0]) }
	poke := func(s []int64) int64 { for k := range s { s[k] += 2 }; return s[0] }
	_, _, _, _, _, _, _ = poke, first, turned, either, pick, at, spoil
	grid, pairs, views := [2]row{{4, 5, 6}, {2: 9}}, [2]pair{{n: 3}}, [2][]int64{a[:5], a[3:]}
`

// An aliaser writes a kernel by that grammar.
type aliaser struct {
	*rand.Rand
	strings.Builder
	places map[rune][]string // the variables in scope, by their kind of place
	names  int
}

var hole = regexp.MustCompile(`<\w>`)

// fill fills the holes of a rule. Where there are variables, they take two thirds of the places and a third of the values.
func (g *aliaser) fill(rule string, depth int) string {
	return hole.ReplaceAllStringFunc(rule, func(hole string) string {
		kind := rune(hole[1])
		rules, named := aliasRules[kind], g.places[unicode.ToUpper(kind)]
		if len(named) > 0 && (g.IntN(3) > 0) == unicode.IsUpper(kind) {
			return named[g.IntN(len(named))]
		} else if depth > 2 {
			return rules[0]
		}
		return g.fill(rules[g.IntN(len(rules))], depth+1)
	})
}

// sight has, for each kind of place, a statement that mixes all of it into the result.
var sight = map[rune]string{'N': "see(%s)", 'R': "see(total(%s[:]))", 'P': "see(total(%[1]s.u[:]) - total(%[1]s.v[:]) + %[1]s.n)", 'S': "see(total(%s))"}

// block writes declarations and statements, and at its end looks at all that it has declared.
func (g *aliaser) block(depth int) {
	outer := maps.Clone(g.places)
	var last []string
	for range 3 + g.IntN(4) {
		kind := rune("NRPS"[g.IntN(4)])
		g.names++
		name, value := fmt.Sprint("x", g.names), g.fill("<"+string(unicode.ToLower(kind))+">", 0)
		switch choice := g.IntN(12); {
		case choice < 2:
			fmt.Fprintf(g, "var %s %s = %s\n", name, map[rune]string{'N': "int64", 'R': "row", 'P': "pair", 'S': "[]int64"}[kind], value)
			g.places[kind], last = append(slices.Clip(g.places[kind]), name), append(last, fmt.Sprintf(sight[kind], name))
		case choice == 2:
			fmt.Fprintf(g, "%s := &%s\n", name, g.fill("<"+string(kind)+">", 0))
			name = "(*" + name + ")"
			g.places[kind], last = append(slices.Clip(g.places[kind]), name), append(last, fmt.Sprintf(sight[kind], name))
		case choice == 3: // a copy that nothing changes
			fmt.Fprintf(g, "%s := %s\n", name, g.fill("<r>", 0))
			last = append(last, fmt.Sprintf("see(first(%s) + %[1]s[3])", name))
		case choice < 6 && depth < 2:
			g.WriteString(g.fill([]string{"{", "if (<n>)%2 == 0 {", "for range 2 {", "for _, v := range (<R>) { see(v)", "for _, v := range (<s>) { see(v)"}[g.IntN(5)], 1) + "\n")
			g.block(depth + 1)
			g.WriteString("}\n")
		default:
			g.WriteString(g.fill(aliasStatements[g.IntN(len(aliasStatements))], 0) + "\n")
		}
	}
	g.WriteString(strings.Join(last, "\n") + "\n")
	g.places = outer
}

// aliasing returns a kernel of one thread that copies, swaps and points into its arrays.
// Its results depend on the order in which Go's compiler makes calls and reads.
func aliasing(seed int) random.Case {
	g := &aliaser{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), places: map[rune][]string{}}
	name := fmt.Sprint("Aliasing", seed)
	g.WriteString("func " + name + "(_ int, out, a []int64) {" + aliasPrelude)
	g.block(0)
	fmt.Fprintf(g, "for k := range 2 {\n%s\n%s\n%s\n}\n}\n",
		fmt.Sprintf(sight['R'], "grid[k]"), fmt.Sprintf(sight['P'], "pairs[k]"), fmt.Sprintf(sight['S'], "views[k]"))
	c := random.Case{Kind: gokernel.For, Name: name, Source: g.String(), Grid: threads(1)}
	for _, n := range []int{1, 8} {
		data := make([]byte, 8*n)
		for i := range n {
			kernel.Int(g.Int64N(100)).Put(data, i)
		}
		c.Args = append(c.Args, random.Arg{DType: kernel.Int64, Array: true, Data: data})
	}
	return c
}

package interp_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// The grammar of random programs, in which «name» is a rule. It keeps clear of what Go leaves open:
// no expression both changes and reads a variable, no statement can fail in two ways, no capacity
// or order of a map shows, and products are rounded, since they may be fused.
var grammar = map[string][]string{
	"type":    strings.Fields("int8 int16 int32 int64 uint8 uint16 uint32 uint64 uint uintptr level"),
	"small":   strings.Fields("0 1 2 3 5 7 8 31 63 64 100"),
	"op":      strings.Fields("+ - * & | ^ &^"),
	"compare": strings.Fields("== != < <= > >="),
	"int.variable": {
		"a", "b", "c", "global", "p.n", "q.n", "q.inner.k", "p.k", "*ptr", "arr[«index»]", "grid[«index»][«index»]",
		"list[«index»]", "p.cells[«index»]", "pairs[«index»].k",
	},
	"int.leaf": {"a", "b", "c", "global", "p.n", "q.k", "*ptr", "len(s)", "len(list)", "arr[1]", "len(m)"},
	"index":    {"0", "3", "a&3", "uint8(b)%4", "uint64(c)>>62", "level(global)&3"},
	"int": {
		"«int.leaf»", "«int.variable»", "(«int» «op» «int»)", "(«int» «op» «small»)", "(«small» «op» «int»)", "(-«int»)", "(^«int»)",
		"(«int» / («int» | 1))", "(«int» % («int» | 1))", "(«int» / -7)", "(«int» << uint8(«int»&127))", "(«int» >> («int» & 127))",
		"int(«T»(«int») «op» «T»(«int»))", "int(«T»(«int») / («T»(«int») | 1))", "int(«T»(«int») % 7)", "int(-«T»(«int»))",
		"int(«T»(«int») << «small»)", "int(«T»(«int») >> («int» & 63))", "int(^«T»(«int»))", "int(«T»(1) << («int» & 63))",
		"min(«int», «int»)", "int(max(«T»(«int»), «T»(«int»), 9))", "len(«string»)", "m[«string»]", "keyed[«pair»]", "int(w)",
		"sum(«int», «int»)", "sum(«slice»...)", "«shape».size()", "«func»(«int»)", "«pair».k", "«array»[«index»]",
		"choose(«bool», «int», «int»)", "int((«string» + \"abcd\")[«index»])", "shape.size(«pair»)", "int(math.Float32bits(float32(«int»)))",
	},
	"float.leaf": {"x", "y", "p.f"},
	"float": {
		"«float.leaf»", "(«float» + «float»)", "(«float» - 0.1)", "float64(«float» * «float»)", "float64(«float» / «float»)", "(-«float»)",
		"float64(«int»)", "float64(«T»(«int»))", "float64(float32(«T»(«int»)))", "float64(float32(«float») + float32(«float»))",
		"float64(float32(float32(«float») / 3))", "min(«float», «float»)", "max(«float», 1)", "math.Sqrt(«float»)", "math.Floor(«float»)",
		"imag(complex(«float», «float») - 2i)", "sum(«float», «float»)",
	},
	"bool.leaf": {"ok", "(a < b)", "(c&1 == 0)"},
	"bool": {
		"«bool.leaf»", "(«int» «compare» «int»)", "(«T»(«int») «compare» «T»(«int»))", "(«T»(«int») «compare» «small»)", "(!«bool»)",
		"(«float» «compare» «float»)", "(«string» «compare» «string»)", "(«bool» && «bool»)", "(«bool» || «bool»)", "(«bool» != «bool»)",
		"(«pair» == «pair»)", "(«array» != «array»)", "(«any» == «any»)", "(ptr == &a)", "(«any» == nil)", "slices.Contains(«slice», «int»)",
	},
	"string.leaf": {"s", "p.text", "q.inner.text"},
	"string": {
		"«string.leaf»", "(«string» + \"é\")", "(«string» + «string»)", "string(rune(«int» & 0x7ff))", "(«string» + \"abcd\")[«index»:]",
		"string([]rune(«string»))", "string(append([]byte(«string»), \"z\"...))", "fmt.Sprint(«any»)", "max(«string», «string»)",
	},
	"pair.leaf":  {"q.inner", "p.inner", "pairs[2]"},
	"pair":       {"«pair.leaf»", "(inner{«int», «string»})", "(inner{k: «int»})", "«pair».with(«int»)", "choose(«bool», «pair», «pair»)"},
	"array.leaf": {"arr", "p.cells", "grid[1]"},
	"array":      {"«array.leaf»", "([4]int{«int», 2: «int»})", "[4]int(list)", "grid[«index»]"},
	"slice.leaf": {"list", "arr[:]", "q.cells[1:3]"},
	"slice":      {"«slice.leaf»", "([]int{«int», «int»})", "list[«index»:]", "append(slices.Clip(«slice»), «int»)", "slices.Sorted(slices.Values(«slice»))"},
	"shape.leaf": {"shape(w)", "shape(*p)", "shape(q)"},
	"shape":      {"«shape.leaf»", "shape(«pair»)", "shape(level(«int»))", "shape(struct{ shape }{«shape»})"},
	"func.leaf":  {"f", "w.plus"},
	"func":       {"«func.leaf»", "level(«int»).plus", "func(n int) int { return n «op» «int» }", "adder(«int»)"},
	"any.leaf":   {"box", "any(w)", "any(nil)"},
	"any":        {"«any.leaf»", "any(«int»)", "any(«T»(«int»))", "any(«float»)", "any(«string»)", "any(«pair»)", "any(«array»)", "any(«bool»)"},

	"block": {"«statement»", "«statement»\n«statement»", "«statement»\n«statement»\n«statement»"},
	"statement.leaf": {
		"«int.variable» = «int»", "«int.variable» «op»= «int»", "«int.variable»++", "a, b = b, a", "a, b, c = c, a+b, a", "w «op»= level(«int»)",
		"c, list[c&3] = «int», «int»", "arr[0], arr[«index»] = arr[«index»], arr[0]", "a, s = split(«pair»)", "x = «float»", "y, p.f = «float», y",
		"s = short(«string»)", "p.text = short(«string»)", "ok = «bool»", "q.inner = «pair».with(1)", "pairs[«index»] = «pair».with(2)",
		"arr = «array»", "grid[«index»] = «array»", "q = *p", "p = &q", "p = &outer{n: «int», cells: «array»}", "p.bump(«int»)", "q.bump(«int»)",
		"ptr = &arr[«index»]", "ptr = &p.k", "ptr = &a", "ptr = new(«int»)", "list = arr[:]", "list = append(slices.Clip(list[:4]), «int»)",
		"copy(list[«index»:], «slice»)", "clear(«slice»)", "m[short(«string»)] += «int»", "delete(m, «string»)", "keyed[inner{k: «int» & 3}]++",
		"b, ok = m[«string»]", "c, ok = «any».(int)", "box = any(«T»(«int»))", "f = adder(«int»)", "f = w.plus",
		"show(«int», «float», «string»)", "show(«bool», «any», «slice»)", "defer show(«int», «pair»)", "defer p.bump(«int»)",
		"if «bool» && «bool» && a&7 == 0 { return «int» }", "try(func() { «risk» })",
	},
	"risk": {
		"show(list[«int»%9])", "arr[uint8(«int»)%6] = 1", "show(a / («int» & 1))", "show(s[«int»%4:])", "show(arr[«int»%4 : «int»%6])",
		"show(«any».(int))", "show(1 << («int» % 3) & a)", "show(choose(«bool», p, nil).k)", "choose(«bool», m, nil)[s] = 1", "panic(«pair»)",
		"show(len(make([]int, «int»%4)))", "show(choose(«bool», f, nil)(1))", "show([3]int(«slice»))", "show(«any».(shape).size())",
	},
	"loop": {
		"«block»", "«block»\nif «bool» { break }\n«block»", "if «bool» { continue }\n«block»",
		"later = append(later, func() int { return i })\n«block»", "c += i\n«block»",
	},
	"statement": {
		"«statement.leaf»", "«statement.leaf»", "«statement.leaf»", "«statement.leaf»", "«statement.leaf»", "«statement.leaf»",
		"if «bool» {\n«block»\n}", "if a := «int»; «bool» {\nb += a\n«block»\n} else {\n«block»\n}",
		"for i := 0; i < 3; i++ {\n«loop»\n}", "for i := range «int» & 3 {\nb ^= i\n«loop»\n}",
		"for i, v := range «array» {\na += i * v\n«loop»\n}", "for i, r := range short(«string») {\nb += i * int(r)\n«loop»\n}",
		"for i, v := range slices.Backward(«slice») {\nc -= i ^ v\n«loop»\n}",
		"«L»:\nfor range 2 {\nfor i := range slices.Values(list[:2]) {\nif «bool» { continue «L» }\nif i&3 == 1 { break «L» }\n«loop»\n}\n}",
		"switch «int» & 3 {\ncase 0, b:\n«block»\nfallthrough\ncase 1:\n«block»\ndefault:\n«block»\n}",
		"switch {\ncase «bool», «bool»:\n«block»\ncase «bool»:\nif «bool» { break }\n«block»\n}",
		"switch v := «any».(type) {\ncase int:\na = v\ncase nil, string:\n«block»\ncase shape:\nb = v.size()\ndefault:\nshow(v)\n}",
		"{\nn := func() (result int) {\ndefer func() { result += «int» }()\n«block»\nreturn «int»\n}()\na = n\n}",
		"{\nch := make(chan inner)\ngo func(v inner) { ch <- v.with(1); close(ch) }(«pair»)\nfor q.inner = range ch {\n}\n}",
		"{\nch := make(chan int, 1)\nif «bool» { ch <- «int» }\nselect {\ncase b, ok = <-ch:\ndefault:\n«block»\n}\n}",
	},
}

const (
	programsStart = `package main

import ("fmt"; "math"; "slices")

type (
	level uint16
	inner struct { k int; text string }
	outer struct { n int; inner; f float64; cells [4]int }
	shape interface{ size() int }
)

var global int
var _, _ = math.Pi, slices.Clip[[]int]

func (l level) size() int { return int(l) }
func (l level) plus(n int) int { return int(l) + n }
func (l level) String() string { return fmt.Sprint("L", uint16(l)) }
func (v inner) size() int { return v.k + len(v.text) }
func (v inner) with(k int) inner { v.k ^= k; v.text = short(v.text); return v }
func (v *inner) bump(k int) { v.k += k }
func split(v inner) (int, string) { return v.k, short(v.text) }
func short(s string) string { return s[max(len(s)-5, 0):] }
func adder(k int) func(int) int { return func(n int) int { return n + k } }
func sum[T int | float64](list ...T) (total T) { for _, v := range list { total += v }; return }
func choose[T any](first bool, a, b T) T { if first { return a }; return b }
func show(values ...any) { fmt.Println(values...) }
func try(f func()) { defer func() { show(recover()) }(); f() }
`
	programStart = `a, b, c, w, x, y, s, ok := 3, -1234567, 1<<62+12345, level(9), 1.5, -0.3, "héllo", true
p, q, ptr, f := &outer{n: 4, inner: inner{5, "p"}}, outer{cells: [4]int{9, 8, 7, 6}}, new(int), adder(1)
arr, grid, list, pairs := [4]int{1, 2, 3, 4}, [4][4]int{}, []int{5, -6, 7, 8, 9}, make([]inner, 4)
m, keyed, box, later := map[string]int{"p": 1}, map[inner]int{}, any(1), []func() int{}
`
	programEnd = `
show(a, b, c, w, x, y, s, ok, global, *p, q, *ptr, f(1), arr, grid, list, pairs, m, keyed, box)
for _, get := range later { fmt.Print(get(), " ") }
return 0`
)

var rulePattern = regexp.MustCompile(`«[\w.]+»`)

type generator struct {
	*rand.Rand
	labels int
}

// expand picks one form of a rule. In a form, every «T» is one integer type, and every «L» one new label.
func (g *generator) expand(rule string, depth int) string {
	forms := grammar[rule]
	if leaves := grammar[rule+".leaf"]; depth <= 0 && leaves != nil {
		forms = leaves
	}
	g.labels++
	form := strings.NewReplacer("«T»", grammar["type"][g.IntN(len(grammar["type"]))], "«L»", fmt.Sprint("L", g.labels)).
		Replace(forms[g.IntN(len(forms))])
	return rulePattern.ReplaceAllStringFunc(form, func(inner string) string { return g.expand(strings.Trim(inner, "«»"), depth-1) })
}

// randomFunction returns the program of a seed, as a function that needs programsStart.
func randomFunction(seed int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	var statements []string
	for range 12 {
		statements = append(statements, g.expand("statement", 5))
	}
	return fmt.Sprintf("func program%d() int {\n%s%s%s\n}\n", seed, programStart, strings.Join(statements, "\n"), programEnd)
}

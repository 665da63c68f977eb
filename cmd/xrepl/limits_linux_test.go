package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

// A trial is a cell that has a given amount of what a row of docs/limits.md limits.
type trial struct {
	cell  func(n int) string
	far   int  // an amount far past the limit; 0 for a thousand times the limit
	slow  bool // whether it is tried only just past the limit, unless -limits is given
	rough bool // whether the cell has only about that amount, and so is tried a tenth to either side
}

// with puts the amount in the place of each $N.
func with(cell string) func(int) string {
	return func(n int) string { return strings.ReplaceAll(cell, "$N", strconv.Itoa(n)) }
}

// listing puts n items in the place of the ellipsis. In item i, @ stands for i and # for i+1.
func listing(cell, item string) func(int) string {
	return func(n int) string {
		var items strings.Builder
		for i := range n {
			items.WriteString(strings.ReplaceAll(strings.ReplaceAll(item, "@", strconv.Itoa(i)), "#", strconv.Itoa(i+1)))
		}
		return with(strings.Replace(cell, "…", items.String(), 1))(n)
	}
}

// preamble has what the trials share. A file of more than 128 MiB is filled up with zeros, which take no room.
const preamble = `%status off
func write(name, start, fill, end string, n int) { os.WriteFile(name, []byte(start+strings.Repeat(fill, min(n, 1<<27)%(1<<27))+end), 0o600); if n > 1<<27 { os.Truncate(name, int64(len(start)+n+1<<10)) } }
func loaded[T any](_ T, err error) { if err != nil { println(err.Error()) } }
func little(n, bytes int) string { return string(binary.LittleEndian.AppendUint64(nil, uint64(n))[:bytes]) }
const npy, tensor, link = "{'descr':'|u1','fortran_order':False,'shape':(),}", ` + "`" + `"dtype":"U8","shape":[],"data_offsets":[0,1]}` + "`" + `, ": 1 GB/s, 1 us\n"
`

const huge = 1 << 40

var thousandsOfStatements = doubled("func f0() {"+strings.Repeat("{};", 1000)+"}", "; func f#() { f@(); f@() }", "; xp.For(1, func(int) { … })", "f@();")

var trials = map[string]trial{
	"Axes of an array":               {cell: with("xp.Zeros(slices.Repeat([]int{1}, $N));")},
	"Elements of an array":           {cell: with("xp.Zeros($N, xp.Bool);"), far: 1<<63 - 1},
	"Blocks of an array":             {cell: with("_ = xp.Zeros(2*$N, xp.Cyclic(0, 2)).Size()"), far: huge},
	"Strided blocks of an index map": {cell: with(`var s []string; for i := range $N { s = append(s, fmt.Sprint(4*i, ":", 4*i+4, ":2")) }; _ = xp.Zeros(4*$N, xp.IndexMap(map[int][]string{0: s, 1: {":"}})).Size()`), far: 50_000},
	"Length of an axis of an FFT":    {cell: with("!xrepl --devices dry:1 --device-memory 1024TiB -e 'xp.Zeros($N).FFT();'"), far: 1 << 46},
	"Devices":                        {cell: with("!xrepl --devices dry:$N -e 'xp.Zeros(4);'"), far: huge},
	"Ranks of a collective's group":  {cell: with("collective.Broadcast(xp.Zeros(2*$N, xp.Cyclic(0, 2)), 0);"), far: 50_000},
	"Ranks of a clique":              {cell: with("id, _ := collective.NewCliqueID(); for r := range min($N, 2000)-1 { go collective.Join(id, $N, r+1, 0) }; if _, err := collective.Join(id, $N, 0, 0); err != nil { panic(err) }"), far: huge},

	"A cell, or a script": {slow: true, cell: func(n int) string { return strings.Repeat(" ", n-2) + "0;" }, far: 15 << 20},
	"Tokens":              {slow: true, cell: func(n int) string { return "{" + strings.Repeat(";", n-3) + "};" }, far: 2_000_000},
	"Any other script":    {slow: true, cell: with("write(`s.go`, ``, ` `, ``, $N)\n!xrepl run s.go"), far: huge},
	"A line or a cell":    {cell: with("!head -c $N /dev/zero | tr '\\0' ' ' | xrepl"), far: huge},
	"Nesting of brackets": {cell: func(n int) string { return strings.Repeat("(", n) + "0" + strings.Repeat(")", n) + ";" }, far: 200_000},
	"Depth of the syntax": {slow: true, cell: listing("0…;", "+0"), far: 200_000, rough: true},
	"Bits of an integer":  {cell: with("const _ = 2 ** ($N-1)"), far: huge},
	"A constant string":   {slow: true, cell: doubled(`const s0 = "x"`, "; const s# = s@ + s@", `; const _ = len(""…)`, " + s@"), far: 1 << 60},
	"Fields of a type":    {slow: true, cell: doubled("type t0 int", "; type t# struct{ a, b t@ }", "; type _ struct{ … }", "_ t@;"), far: 1 << 60, rough: true},
	"Nesting of a value":  {slow: true, cell: with("var v any; for range $N/2 { v = []any{v} }; _ = fmt.Sprint(v)"), far: 1_000_000, rough: true},
	"Scripts that":        {cell: with("for i := range min($N, 100) { write(fmt.Sprint(i), fmt.Sprint(`%run `, i+1), ``, ``, 0) }; write(`$N`, ``, ``, ``, 0)\n%run 1")},
	"Digits":              {cell: with("%precision $N"), far: huge},

	"Threads of a team":   {cell: with("xp.Teams(xp.Policy{League: 1, Size: $N}, func(xp.Team) {})"), far: huge},
	"Threads of a launch": {cell: with("!xrepl --devices dry:1 -e 'xp.For($N, func(int) {});'")},
	"Scratch of a team":   {cell: with("xp.Teams(xp.Policy{League: 1, Size: 1, Scratch: $N}, func(xp.Team) {})"), far: huge},
	"Local arrays":        {cell: with("xp.For(1, func(i int) { var a [$N]uint8; a[i] = 1 })")},
	"Arguments":           {cell: listing("xp.For(1, func(i… int) {}, slices.Repeat([]any{0}, $N)...)", ", a@"), far: 100},
	"Numbers that a kernel": {slow: true, cell: func(n int) string {
		return listing("var v… int; ", ", v@")(n) + listing("xp.For(1, func(i int) { i = i… })", "+v@")(n)
	}, far: 800},
	"Depth of a kernel's calls": {cell: listing("…func f$N(int) {}; xp.For(1, f0)", "func f@(i int) { f#(i) }; "), far: 500, rough: true},
	"Cases of a switch":         {slow: true, cell: listing("xp.For(1, func(i int) { switch i { … } })", "case @:;"), far: 5000},
	"Nesting of statements":     {cell: listing("xp.For(1, func(i int) { i = i… })", "+i"), far: 2400, rough: true},
	"Statements and parts":      {cell: func(n int) string { return thousandsOfStatements(n / 1000) }, far: 1 << 50, rough: true},

	"A `.npy` header":         {cell: with("write(`a.npy`, \"\\x93NUMPY\\x02\\x00\"+little($N, 4)+npy, ` `, \"\\nx\", $N-len(npy)-1); loaded(xp.Load(`a.npy`))"), far: 1 << 31},
	"A `.safetensors` header": {slow: true, cell: with("write(`a.safetensors`, little($N, 8)+`{\"a\":{`+tensor, ` `, `}x`, $N-len(tensor)-7); loaded(xp.LoadAll(`a.safetensors`))"), far: huge},
	"An array's entry":        {cell: with("write(`a.safetensors`, little($N+6, 8)+`{\"a\":{`, ` `, tensor+`}x`, $N-len(tensor)-1); loaded(xp.LoadAll(`a.safetensors`))")},
	"A line of a table":       {slow: true, cell: with("write(`a.csv`, \"1\\n#\", `x`, \"\\n\", $N-2); loaded(xp.Load(`a.csv`))"), far: huge},
	"Columns of a table":      {slow: true, cell: with("write(`a.csv`, `1`, `,1`, ``, $N-1); loaded(xp.Load(`a.csv`))"), far: 10_000_000},
	"Lines of titles":         {cell: with("write(`a.csv`, ``, \"x\\n\", `1`, $N); loaded(xp.Load(`a.csv`))")},
	"A topology's file":       {cell: with("write(`t`, `link a`+link, ` `, ``, $N-6-len(link))\n!xrepl --topology ./t -e '0;'"), far: huge},
	"Links of a topology":     {cell: with("var s string; for i := range $N { s += fmt.Sprint(`link a`, i, `: 1 GB/s, 1 us, shared by `, 2<<min(i, 8), \"\\n\") }; write(`t`, s, ``, ``, 0)\n!xrepl --topology ./t -e '0;'"), far: 1000},
	"Characters in a link":    {cell: with("write(`t`, `link `, `a`, link, $N)\n!xrepl --topology ./t -e '0;'")},
	"A lesson's file":         {cell: with("os.Mkdir(`c`, 0o700); const text = \"# A\\n\\n## B\\n\\nC\\n\"; write(`c/1-a.md`, text, ` `, ``, $N-len(text))\n!xrepl learn --verify ./c >/dev/null"), far: huge},
}

// doubled declares things of which each is twice the one before, and then one that is made of those for the bits of the amount.
func doubled(first, next, last, part string) func(int) string {
	return func(n int) string {
		var parts string
		steps := 0
		for ; n>>steps > 0; steps++ {
			if n>>steps&1 == 1 {
				parts += strings.ReplaceAll(part, "@", strconv.Itoa(steps))
			}
		}
		return listing(first+"…", next)(steps-1) + strings.Replace(last, "…", parts, 1)
	}
}

// capped runs cells with 2 GiB of memory and 20 s of CPU time, and returns what each of them prints.
func capped(t *testing.T, cells ...string) []string {
	const end = "the cell has ended"
	cmd := prepare(t, "sh", "-c", "ulimit -d 2097152 && ulimit -t 20 && exec xrepl 2>&1")
	cmd.Stdin = strings.NewReader(preamble + strings.Join(append(cells, ""), "\nprint(`"+end+"`)\n"))
	printed := strings.Split(finish(t, cmd).stdout, end)
	if len(printed) != len(cells)+1 {
		t.Fatalf("the session has died: %.500q", printed)
	}
	return printed[:len(cells)]
}

func TestEachLimitOfTheManualHoldsAndIsNamed(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	tables, _, _ := strings.Cut(string(page), "## Other limits")
	rows := regexp.MustCompile(`(?m)^\| (.*) \| (\d.*) \|`).FindAllStringSubmatch(tables, -1)
	if len(rows) != len(trials) {
		t.Errorf("the page has %d rows, for %d trials", len(rows), len(trials))
	}
	for start, trial := range trials {
		t.Run(start, func(t *testing.T) {
			t.Parallel()
			for _, row := range rows {
				if strings.HasPrefix(row[1], start) {
					trial.try(t, strings.ReplaceAll(row[2], ",", ""))
					return
				}
			}
			t.Error("the page has no such row")
		})
	}
}

func (trial trial) try(t *testing.T, stated string) {
	bytes, err := bytesize.Parse(stated)
	limit := int(bytes)
	if exponent, ok := strings.CutPrefix(stated, "2^"); ok {
		limit, err = strconv.Atoi(exponent)
		limit = 1 << limit
	}
	if err != nil {
		t.Fatal(err)
	}
	within, past := limit, limit+1
	if trial.rough {
		within, past = limit-limit/10, limit+limit/10
	}
	amounts := []int{past, within, cmp.Or(trial.far, 1000*limit)}
	if trial.slow && !*allLimits {
		amounts = amounts[:1]
	}
	var cells []string
	for _, n := range amounts {
		cells = append(cells, trial.cell(n))
	}
	names := regexp.MustCompile(fmt.Sprintf(`\b(%d|%s)\b`, limit, regexp.QuoteMeta(stated)))
	for i, printed := range capped(t, cells...) {
		if amounts[i] > limit && !names.MatchString(printed) {
			t.Errorf("%d gives %.300q, want a refusal that names %s", amounts[i], printed, stated)
		} else if amounts[i] <= limit && printed != "" && !strings.Contains(printed, "out of memory on cpu") {
			t.Errorf("%d is within the limit, but gives %.300q", amounts[i], printed)
		}
	}
}

func TestValuesPastTheLimitOfMemoryLeaveTheSessionAlive(t *testing.T) {
	cells := []string{
		"var a [1 << 60][1 << 60]int", "func f(a [1 << 40]int) {}", "map[int][1 << 40]int{}[0][0]", "[]int{1 << 40: 1}",
		"strings.Repeat(`ab`, 1<<62)", "bytes.Repeat([]byte{0, 1}, 1<<40)", "new(strings.Builder).Grow(1 << 41)", "rand.Perm(1 << 40)",
		"make([]int, 1<<40)", "make(chan int, 1<<40)",
	}
	refusal := regexp.MustCompile("the limit is the machine's memory|Go values may take|(len|size) out of range")
	for i, printed := range capped(t, cells...) {
		if !refusal.MatchString(printed) {
			t.Errorf("%s gives %.300q", cells[i], printed)
		}
	}
}

func TestACellWithoutEndMeetsItsLimit(t *testing.T) {
	got := capped(t, "!(echo '{'; yes \"$(printf %1000s)\") | xrepl")[0]
	if !strings.Contains(got, "longer than the limit of 16 MiB") {
		t.Errorf("got %.300q", got)
	}
}

func TestAProcessWithoutRoomForMethodsRefusesOnlyThose(t *testing.T) {
	if !*allLimits {
		t.Skip("it declares thousands of methods: give -limits")
	}
	cells := slices.Repeat([]string{listing("type t int; …", "func (t) m@() int { return @ }; ")(1000)}, 9)
	printed := capped(t, append(cells, "print(t(0).m999())")...)
	if printed[6] != "" || !strings.Contains(printed[8], "more than about 8000 methods") || printed[9] != "999" {
		t.Errorf("got %.100q", printed)
	}
}

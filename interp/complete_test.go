package interp_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

// sessionWithNames returns a session with names to complete. Its variable calls shows whether origin has been run.
func sessionWithNames(t testing.TB) *interp.Session {
	s := interp.NewSession(interp.Options{})
	for _, cell := range []string{
		"weights := xp.Ones(3, 5)", "calls := 0", "ready := true",
		"type inner struct{ depth int }", "type Point struct{ inner; X, Y float64 }",
		"// Norm is the length.\nfunc (p *Point) Norm() float64 { return math.Hypot(p.X, p.Y) }",
		"// origin counts its calls.", "// It is no constant.", "func origin() Point { calls++; return Point{} }",
		"var p Point", "weights.Sum()",
	} {
		execute(t, s, cell)
	}
	return s
}

// completions are cells with ‸ for the cursor if it is not at the end, and what is offered there.
var completions = []struct{ cell, replaced, want string }{
	{"wei", "wei", "weights"},
	{"1 + WEI", "WEI", "weights"},
	{"fall", "fall", "fallthrough"},
	{"strc", "strc", "strconv"},
	{"appe", "appe", "append"},
	{"xp.Ara", "Ara", "Arange"},
	{"xp.ara", "ara", "Arange"},
	{"slices.SortF", "SortF", "SortFunc"},
	{"xp.Ones(3).Sha", "Sha", "Shape"},
	{"xp.Array.Sha", "Sha", "Shape"},
	{"weights[1:].Sha", "Sha", "Shape"},
	{"weights[1:, ::2].Sha", "Sha", "Shape"},
	{"(2*weights + 1).Sha", "Sha", "Shape"},
	{"d := weights ** 2; d.Sha", "Sha", "Shape"},
	{"weights.\n\tSha", "Sha", "Shape"},
	{"weights.Sha‸pe() + 1", "Sha", "Shape"},
	{"_.Sha", "Sha", "Shape"},
	{"%steps wei", "wei", "weights"},
	{"%plot wei", "wei", "weights"},
	{"%plot -o da", "da", "data/"},
	{"%trace -o t.json weights.Sha", "Sha", "Shape"},
	{"p.", "", "Norm X Y depth inner"},
	{"origin().", "", "X Y depth inner"},
	{"[]Point{{}}[0].N", "N", "Norm"},
	{`map[string]*Point{}["a.b"].N`, "N", "Norm"},
	{"any(p).(*Point).N", "N", "Norm"},
	{"new(sync.Mutex).", "", "Lock TryLock Unlock"},
	{"Point{X: 1, ", "", "X Y inner"},
	{"fmt.Println(1, max(p.N", "N", "Norm"},
	{"func f(scale *Point) {\n\tif true {\n\t\tscale.N", "N", "Norm"},
	{"func f(scale int) {\n\tscaled := 2\n\t{ scalar := 1 }\n\treturn sca", "sca", "scale scaled"},
	{"func (q Point) Twice() {\n\tq.N", "N", "Norm"},
	{"func first[T fmt.Stringer](v []T) { v[0].", "", "String"},
	{"type T struct{ hidden int }\nvar t T\nt.", "", "hidden"},
	{"for _, q := range []Point{{}, {}} {\n\tq.N", "N", "Norm"},
	{"for index := 0; index < 3; ind", "ind", "index"},
	{"for index := 0; index < 3; index++ { ind", "ind", "index"},
	{"if q := &p; q.N", "N", "Norm"},
	{"if q := &p; false {\n} else if true {\n\tq.N", "N", "Norm"},
	{"switch q := any(p).(type) {\ncase int:\ncase *Point:\n\tq.N", "N", "Norm"},
	{"switch q := &p; {\ncase q.N", "N", "Norm"},
	{"slices.SortFunc(nil, func(left, right *Point) int { return left.N", "N", "Norm"},
	{"go func(q *Point) { defer func() { q.N", "N", "Norm"},
	{"var f func(int) = func(number int) { numb", "numb", "number"},
	{"missing(); weights := p; weights.N", "N", "Norm"},
	{"1 +* ); p.N", "N", "Norm"},
	{"import r \"math/rand/v2\"\nr.NewPC", "NewPC", "NewPCG"},
	{`import "math/r`, "math/r", "math/rand math/rand/v2"},
	{"import (\n\t\"fmt\"\n\t\"container/h", "container/h", "container/heap"},
	{"// wei", "", ""},
	{"/* weights.", "", ""},
	{"/* a */ wei", "wei", "weights"},
	{"1.", "", ""},
	{"missing.", "", ""},
	{"%ti", "%ti", "%time %timeit"},
	{"x := 1\n%la", "%la", "%lazy"},
	{"%lazy on\np.N", "N", "Norm"},
	{"%status o", "o", "off on"},
	{"%timeit p.N", "N", "Norm"},
	{"%time for _, q := range []Point{} {\n\tq.N", "N", "Norm"},
	{"?xp.Ara", "Ara", "Arange"},
	{"?%sa", "%sa", "%save"},
	{"%edit ori", "ori", "origin"},
	{"!read", "read", "ready"},
	{"%run da", "da", "data/"},
	{"%run data/", "data/", `data/it\'s.go data/my\ file.go`},
	{"%run data/.", "data/.", "data/.hidden"},
	{`%load data/my\ f`, `data/my\ f`, `data/my\ file.go`},
	{`%save "data/my f`, `"data/my f`, `"data/my file.go"`},
	{"%load ~/DA", "~/DA", "~/data/"},
	{"!cat -n da", "da", "data/"},
	{`xp.Load("data/m‸")`, "data/m", "data/my file.go"},
	{`"da" + da`, "da", ""},
}

func TestCompletionGoesByStaticTypesAndRunsNothing(t *testing.T) {
	folder := inTempDir(t)
	t.Setenv("HOME", folder)
	t.Setenv("USERPROFILE", folder)
	if err := os.Mkdir("data", 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"my file.go", "it's.go", ".hidden"} {
		write(t, filepath.Join("data", name), "")
	}
	s := sessionWithNames(t)
	for _, c := range completions {
		if runtime.GOOS == "windows" && strings.Contains(c.want, `\`) {
			continue // a backslash separates folders there
		}
		before, after, _ := strings.Cut(c.cell, "‸")
		got := s.Complete(before+after, len(before))
		if words := strings.Join(got.Candidates, " "); words != c.want || before[got.Start:] != c.replaced {
			t.Errorf("%q: %q is replaced by %q; want %q by %q", c.cell, before[got.Start:], words, c.replaced, c.want)
		}
	}
	execute(t, s, "if calls != 0 || weights.Size() != 15 { panic(calls) }")
}

func TestInspectFindsTheNameOrTheCallAtTheCursor(t *testing.T) {
	s := sessionWithNames(t)
	for cell, want := range map[string]string{
		"xp.Ara‸nge(3)":                    "func Arange(",
		"xp.Arange(1 + ‸":                  "func Arange(",
		"weights.Sum(‸)":                   "func (a *Array) Sum(",
		"1 + wei‸ghts":                     "var weights *xp.Array\n    float64[3 5]  split(0)  120 B",
		"func f(weights int) { weights‸ }": "var weights int",
		"p.Norm‸()":                        "func (p *Point) Norm() float64\n    Norm is the length.",
		"origin‸":                          "func origin() Point\n    origin counts its calls. It is no constant.",
		"%tim‸eit 1":                       "%timeit CODE\n",
		"%time p.X‸":                       "field X float64",
		"// weights‸":                      "",
		"missing‸":                         "",
	} {
		before, after, _ := strings.Cut(cell, "‸")
		if got := s.Inspect(before+after, len(before)); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want it to start with %q", cell, got, want)
		}
	}
}

func checkCompletion(t *testing.T, s *interp.Session, cell string, cursor int) {
	got := s.Complete(cell, cursor)
	if got.Start < 0 || got.Start > min(max(cursor, 0), len(cell)) || !slices.IsSorted(got.Candidates) {
		t.Errorf("%q at %d: %v", cell, cursor, got)
	}
	s.Inspect(cell, cursor)
}

func TestCompletionTakesAnyTextAndCursor(t *testing.T) {
	t.Setenv("PATH", "") // so that Inspect starts no go command
	s, random := sessionWithNames(t), rand.New(rand.NewPCG(1, 2))
	piece := func() string {
		cell := completions[random.IntN(len(completions))].cell
		return cell[random.IntN(2)*random.IntN(len(cell)):]
	}
	for range 1000 {
		cell := piece() + []string{"", "\n", "}", ")", "\r\n", "\xff"}[random.IntN(6)] + piece()
		checkCompletion(t, s, cell, len(cell)+1-random.IntN(2)*random.IntN(len(cell)+3))
	}
}

func FuzzComplete(f *testing.F) {
	f.Setenv("PATH", "")
	s := sessionWithNames(f)
	for _, c := range completions {
		f.Add(c.cell, len(c.cell))
	}
	f.Fuzz(func(t *testing.T, cell string, cursor int) { checkCompletion(t, s, cell, cursor) })
}

func BenchmarkComplete(b *testing.B) {
	s := sessionWithNames(b)
	const cell = "func f(a *xp.Array) {\n\td := a[1:] - a[:-1]\n\tfmt.Println(d.Sum(0).Sh"
	for b.Loop() {
		s.Complete(cell, len(cell))
	}
}

package lessons

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/backstage"
	"github.com/xrepl-go/xrepl/internal/lessons/judge"
)

const (
	drawn = "a := xp.RandInt(1, 100, 8, xp.Int32)"
	right = "Right: that solves it."
)

func TestVerdicts(t *testing.T) {
	differences := exerciseOf(drawn, "d := a[1:] - a[:-1]", "- answer: d")
	doubling := exerciseOf(drawn, "a *= 2", "- answer: a")
	own := func(solution, name, check string) string {
		return exerciseOf(drawn, solution, "- answer: "+name+"\n\nif "+check+` { fail("own check %d", 7) }`)
	}
	view := own("v := a[2:]", "v", "a.Set(-1); v.Max().Int() != -1")
	spawn := "xp.Spawn(func(*xp.Task) { a[%s] += 1 }, xp.InOut(a[%s]), xp.Place(0, 1, 2, 3))"
	halves := func(first, second string) string {
		return fmt.Sprintf(spawn, ":4", first) + "\n" + fmt.Sprintf(spawn, "4:", second)
	}
	dry := "---\ndevices: dry:8\nmemory: 80GiB\ntopology: pcie\n---\n"
	for _, c := range []struct {
		name, settings, page string
		cells                []string
		want                 string
	}{
		// Of the 7 elements, three are at a border. Replicating 32 B sends each byte to three devices.
		{"traffic", "", differences, []string{"r := a.Reshard(xp.Replicated())", "d := a[1:] - r[:-1]"}, "right values, but 96 B moved; 12 B is enough. The judge ran In[1] and In[2]."},
		{"through Go", "", differences, []string{"d := a[1:] - xp.From(a[:-1].Values(), a[1:].Layout())"}, "right values, but 56 B went to or from the host; none needs to. Keep the values on the devices"},
		{"from the host", "", exerciseOf("a := xp.Rand(4, xp.On(xp.Host))", "b := a.Reshard(xp.Split(0))", "- answer: b\n- ignore: placement"),
			[]string{"b := a.Reshard(xp.Replicated())"}, "128 B went to or from the host; 32 B is enough. Try again"},
		{"values", "", exerciseOf("", "d := xp.Arange(6).Reshape(2, 3)", "- answer: d"), []string{"d := xp.Arange(6).Reshape(2, 3).Minimum(3)"}, "d[1, 1] is 3, but should be 4 (wrong: 2 of 6)"},
		{"shape", "", differences, []string{"d := a"}, "d is an array int32[8], but should be int32[7]"},
		{"type", "", differences, []string{"d := 5"}, "d is a number, but should be an array int32[7]"},
		{"nil", "", differences, []string{"var d *xp.Array"}, "d is nil, but should be"},
		{"placement", "", differences, []string{"d := (a[1:] - a[:-1]).Reshard(xp.On(2))"}, "right values, but d has the layout on(2), and should have split(0)"},
		{"mode", "", exerciseOf(drawn, "s := a.Sum()", "- answer: s"), []string{"s := a.Sum() + 0"}, "s is combined, and should be a partial sum"},
		{"typed in", "", exerciseOf(drawn, "n := a.Max().Int()", "- answer: n"), []string{"const n = SEEN"}, "typed-in numbers do not carry over"},
		{"typed in, and not taken for another mistake", "", exerciseOf(drawn, "n := a.Max().Int()", "- answer: n") +
			"### Wrong\n~~~go\nn := a.Min().Int()\n~~~\n> but should be\n\nThat is the least.\n", []string{"const n = SEEN"}, "do not carry over. Try again"},
		{"a number of another type", "", exerciseOf(drawn, "n := a.Max().Int()", "- answer: n"), []string{"n := a.Max().Float()"}, right},
		{"rounding", "", exerciseOf("a := xp.Rand(8, xp.Float32)", "b := a / 3 * 7", "- answer: b"), []string{"b := a * 7 / 3"}, right},
		{"more than rounding", "", exerciseOf("a := xp.Rand(8, xp.Float32)", "b := a / 3", "- answer: b"), []string{"b := a * 0.333"}, "but should be"},
		{"a slice", "", exerciseOf(drawn, "p := []*xp.Array{a, a + 1}", "- answer: p"), []string{"p := make([]*xp.Array, 2)", "p[0] = a", "p[1] = a + 2"}, "p[1][0] is"},

		{"exploring", "", differences, []string{"l := a[1:]", "a.Reshard(xp.On(1))", "e := l.Sum() + a", "%who", "a.Nope()", "a[:-1]", "%time d := l - _"}, right},
		{"exploring hides no traffic", "", differences, []string{"a[::-1] + a", "d := a[1:] - a[::-1].Copy().Reshard(xp.On(0))[::-1][:-1]"}, "12 B is enough"},
		{"a parameter is no name", "", differences, []string{"x := a.Reshard(xp.On(1))", "func f(x *xp.Array) *xp.Array { return x[1:] - x[:-1] }", "d := f(a)"}, right},
		{"a function defined again", "", differences, []string{"func g() *xp.Array { return a[1:] }", "func f() *xp.Array { return a[1:] - g() }", "func g() *xp.Array { return a[:-1] }", "d := f()"}, right},
		{"an import, a constant and a generic function", "", differences,
			[]string{`import m "math"`, "const one = 1", "func id[T any](v T) T { return v }", "d := id(a)[one:] - a[:-int(m.Abs(1))]"}, right},
		{"through a pointer", "", differences, []string{"type P struct{ l *xp.Array }", "p := &P{}", "p.l = a[1:]", "var d = p.l - a[:-1]"}, right},
		{"a method", "", differences, []string{"type T struct{}", "func (*T) F() *xp.Array { return a[:-1] }", "d := a[1:] - new(T).F()"}, right},
		{"assigned after an attempt", "", differences, []string{"d := a.Reshard(xp.On(1))", "d = a[1:] - a[:-1]"}, right},
		{"a name from before a retry", "", differences, []string{"l := a[1:]", "%retry", "d := l - a[:-1]"}, right},
		{"an overwritten input", "", differences, []string{"a := xp.Arange(8, xp.Int32)", "a[0] = 5", "d := a[1:] - a[:-1]"}, right},
		{"in place, through a view", "", doubling, []string{"a[:4] *= 2", "v := a[4:]", "v *= 2"}, right},
		{"in place, at the second attempt", "", doubling, []string{"a *= 3", "a *= 2"}, right + " The judge ran In[2] without In[1]"},
		{"in place, around an experiment", "", doubling, []string{"a[:4] *= 2", "a.Fetch(3)", "a[4:] *= 2"}, right},
		{"in place, half", "", doubling, []string{"a[:4] *= 2"}, "(wrong: 4 of 8). Go on, or start anew with %retry, which restores a."},
		{"nothing done", "", doubling, []string{"%next"}, "nothing has changed a"},

		{"a view", "", view, []string{"v := a[2:]"}, right},
		{"no view", "", view, []string{"v := a[2:].Copy()"}, "own check 7"},
		{"a state", "", own("a.Acquire(2)", "a", "a.StateOn(2) != xp.Modified"), []string{"a.Fetch(2)"}, "own check 7"},
		{"a state that exploring has reached", "", own("a.Fetch(2)", "a", "a.StateOn(2) != xp.Shared"), []string{"xp.Zeros(8, xp.Int32, xp.Split(0).On(2, 2)) + a", "a.Fetch(2)"}, right},
		{"kernels", "", own("b := a*2 + 1", "b", "got.Kernels > want.Kernels"), []string{"c := a * 2", "b := c + 1"}, "own check 7"},
		{"kernels, lazily", "", own("b := a*2 + 1", "b", "got.Kernels > want.Kernels"), []string{"%lazy on", "c := a * 2;", "b := c + 1;"}, right},
		{"tasks side by side", "", own(halves(":4", "4:"), "a", "got.Tasks != 2 || got.Chain != 1"), strings.Split(halves(":4", "4:"), "\n"), right},
		{"tasks in a chain", "", own(halves(":4", "4:"), "a", "got.Chain > want.Chain"), []string{halves(":", ":")}, "own check 7"},
		{"a function", "", own("func f(n int) int { return n }", "f", "f(2) != 2"), []string{"func f(n int) int { return 0 }"}, "own check 7"},
		{"a race", "", exerciseOf(drawn, "s := xp.Ones(1, xp.Int32, xp.On(0))", "- answer: s"),
			[]string{"s := xp.Zeros(1, xp.Int32, xp.On(0)); xp.For(8, func(i int, s []int32) { s[0] += int32(i) }, s)"}, "under %check on it fails"},
		{"modelled time", dry, exerciseOf("a := xp.Zeros(1<<32, xp.Float32)", `s := collective.AllReduce(a, "sum", collective.Ring())`,
			"- answer: s\n- ignore: traffic\n\nif got.Modeled > want.Modeled { fail(\"slow\") }"), []string{`s := collective.AllReduce(a, "sum", collective.Tree())`}, "Not yet: slow."},
	} {
		t.Run(c.name, func(t *testing.T) {
			freshState(t)
			s := enrol(t, folderOf(t, "l.md", c.settings+"# L\n"+c.page))
			for _, cell := range c.cells {
				if strings.Contains(cell, "SEEN") {
					cell = strings.ReplaceAll(cell, "SEEN", strings.TrimSpace(s.types("fmt.Println(a.Max().Int())").out.String()))
				}
				s.types(cell)
			}
			s.sees(c.want)
		})
	}
}

func TestJudgingLeavesTheSessionAlone(t *testing.T) {
	freshState(t)
	t.Chdir(t.TempDir())
	s := enrol(t, folderOf(t, "l.md", "# L\n"+exerciseOf(drawn, "e := a[1:]; d := e - a[:-1]", "- answer: d")))
	s.types("got, e := 1, 2", `f, _ := os.OpenFile("log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); f.WriteString("once"); d := a[1:] - a[:-1]`).sees(right)
	s.types(`log, _ := os.ReadFile("log"); fmt.Println(got, e, string(log), ".")`).sees("1 2 once .")
	s.types("%traffic").sees("in total: moved 12 B in 3 transfers")
}

func TestInputsComeBackAsTheyWere(t *testing.T) {
	freshState(t)
	s := enrol(t, folderOf(t, "l.md", "# L\n"+exerciseOf(drawn, "d := a + 1", "- answer: d")))
	first := strings.TrimSpace(s.types("fmt.Println(a.Ints())").out.String())
	s.types("a = a.Copy()").sees("!That has replaced")
	s.types("a := 5").sees("That has replaced the exercise's a. %retry")
	s.types("%retry", "fmt.Println(a.Ints())").sees(first)
	s.types("%reset", "fmt.Println(a.Ints())").sees(first)
}

// Whatever the cells, those that a name depends on must give it the value that all of them gave it.
func TestAnAnswerHasAllCellsThatMatter(t *testing.T) {
	must(t, judge.Machine{Devices: "cpu:2", Memory: 1 << 20, Topology: "nvlink"}.Install())
	forms := []string{
		"X := Y + N", "X = Y * 2", "X := Y[::-1]", "X, Y = Y, X", "X[N] = N", "X += Y", "Y.Sum().Int()", "X.Fetch(1)", "k = N", "k++", "X = Y + k",
		"func f() *xp.Array { return X + k }", "func g() { X[0] = k }", "X := f()", "g()", "list[N] = Y", "X := list[N]", "list[N][1] += 1",
		"for range 2 { X = X + Y }", "if k > 1 { X = Y }", "m[N] = k", "k = m[N]", "Y + 1\n\x00X := _",
	}
	for seed := range uint64(25) {
		random, s, w := rand.New(rand.NewPCG(seed, 0)), newStudent(t), new(work)
		backstage.Of(s.session).Watch(func(cell backstage.Cell) { w.cells = append(w.cells, cell) }, nil)
		s.types("a := xp.Arange(4);", "b := a * 3;", "c := a * 5;", "k := 0", "m := map[int]int{}", "list := []*xp.Array{a, b, c}", "func f() *xp.Array { return b }", "func g() {}")
		for range 14 {
			names := random.Perm(3)
			fill := strings.NewReplacer("X", "abc"[names[0]:][:1], "Y", "abc"[names[1]:][:1], "N", fmt.Sprint(random.IntN(3)))
			s.types(strings.Split(fill.Replace(forms[random.IntN(len(forms))]), "\x00")...).sees("!error")
		}
		again, answer := newStudent(t), w.answers([]string{"a"})[0]
		for _, cell := range answer {
			must(t, backstage.Of(again.session).Replay(cell))
		}
		if got, want := again.types("fmt.Print(a)").out.String(), s.types("fmt.Print(a)").out.String(); got != want {
			t.Errorf("seed %d: got %s, want %s\nall: %v\nanswer: %v", seed, got, want, w.cells, answer)
		}
	}
}

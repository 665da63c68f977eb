package interp_test

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/xarray"
)

// A debugged session has a user who types commands to the debugger, and then Ctrl-D.
type debugged struct {
	*console
	commands []string
}

func newDebugged(t *testing.T) *debugged {
	d := &debugged{}
	d.console = newConsole(t, interp.Options{ReadLine: func(string) (string, error) {
		if len(d.commands) == 0 {
			return "", io.EOF
		}
		next := d.commands[0]
		d.commands = d.commands[1:]
		return next, nil
	}})
	d.prepare("%status off\nfunc fill(i int, out []int64) {\n\tout[i] += int64(i) * 1001\n}")
	return d
}

// run returns what a cell prints, and its error. The debugger must take all the commands.
func (d *debugged) run(cell string, commands ...string) string {
	d.t.Helper()
	d.commands = commands
	printed := d.console.run(cell)
	if len(d.commands) > 0 {
		d.t.Errorf("%s: the debugger did not ask for %q:\n%s", cell, d.commands, printed)
	}
	return printed
}

func hasInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("%q is missing, or out of order, in\n%s", part, text)
			return
		}
	}
}

func TestDebugReplaysTheLatestFailureOnItsOldInputs(t *testing.T) {
	d := newDebugged(t)
	hasInOrder(t, d.run("a := xp.Full(77, 4); xp.For(5, fill, a)"), "out[4]", "\nType %debug")
	if text := d.run("panic(1)"); strings.Contains(text, "%debug") {
		t.Errorf("another error has the hint: %s", text)
	}
	d.prepare("b := xp.Arange(70, 73); xp.Try(func() { xp.For(5, fill, b) }); b[:] = 0")
	d.prepare("func fill(i int, out []int64) {}")
	for range 2 {
		hasInOrder(t, d.run("%debug", "print out[0] + 100", "list", "quit"), "out[3]", "170", "out[i] += int64(i) * 1001")
	}
	d.prepare("%reset")
	hasInOrder(t, d.run("%debug"), "nothing to replay")
}

func TestDebugOpensTheFailuresOfTasksAndPrograms(t *testing.T) {
	d := newDebugged(t)
	hasInOrder(t, d.run("a := xp.Arange(3); xp.Spawn(func(*xp.Task) { xp.For(5, fill, a) }, xp.InOut(a));"), "out[3]", "Type %debug")
	hasInOrder(t, d.run("%debug", "print i * 111"), "333")
	path := filepath.Join(t.TempDir(), "quotient.go")
	const program = "package main\nimport xp `github.com/xrepl-go/xrepl/xarray`\nfunc main() {\n" +
		"xp.Map(func(x int64) int64 {\nreturn 1 / (x - 5)\n}, xp.Arange(9))\n}"
	write(t, path, program)
	hasInOrder(t, d.run("%run "+path), "quotient.go:4: Map: ", "quotient.go:5: ", "Type %debug")
	hasInOrder(t, d.run("%debug", "print x * 111"), "return 1 / (x - 5)", "555")
}

func TestDebugStopsInEachLaunchOfAStatementWhichThenHasItsEffect(t *testing.T) {
	d := newDebugged(t)
	d.prepare("a := xp.Arange(3)")
	const twice = "%debug for range 2 { xp.For(3, fill, a) }; total := a.Sum().Int()"
	hasInOrder(t, d.run(twice, "print out[2] + 50", "quit", "print out[2] + 50", "continue"), "52", "2054")
	hasInOrder(t, d.run("total"), "6009")
	if text := d.run(twice); strings.Count(text, "out[i] +=") != 1 {
		t.Errorf("after Ctrl-D the debugger did not stop just once:\n%s", text)
	}
	if text := d.run("xp.For(3, fill, a); fmt.Print(total, a.Sum())"); text != "12015 15018" {
		t.Errorf("got %q", text)
	}
}

func TestAQuitThatComesTooLateForTheDebuggerKeepsTheSession(t *testing.T) {
	d := newDebugged(t)
	const statement = "%debug xp.For(1, fill, xp.Arange(1))"
	d.run(statement, "continue")
	hasInOrder(t, d.run("quit"), "has ended already")
	hasInOrder(t, d.run("quit"), "exit status 0")
	d.run(statement, "quit")
	hasInOrder(t, d.run("quit"), "exit status 0")
	for late, want := range map[string]string{"continue": "has ended already", "1 + 1": "exit status 0"} {
		d.run(statement, "continue")
		d.run(late)
		d.run("print i")
		hasInOrder(t, d.run("quit"), want)
	}
}

func TestTheDebuggerSeesWhatACellsKernelSees(t *testing.T) {
	d := newDebugged(t)
	d.prepare("const wide = 640; type box struct{ side int64 }; base := int64(4000)")
	d.prepare("func (b box) area() int64 {\n\treturn b.side * b.side // late\n}")
	text := d.run("%debug near := int64(300); xp.Map(func(x int64) int64 {\n\treturn box{x}.area() + base + near + wide\n}, xp.Arange(21, 23));",
		"print base + near + x", "print wide + 1", "print box{side: 30}.area()", "print math.Sqrt(1e6)", "step", "print b.side * 3", "quit")
	hasInOrder(t, text, "4321", "641", "900", "1000", "// late", "63")
}

func TestTheDebuggerKnowsTheNamesThatTheKernelsCellDoesNotMention(t *testing.T) {
	d := newDebugged(t)
	d.prepare("const late = 640; type box struct{ side int }; func twice(n int) int { return 2 * n }; count, a := 3, xp.Arange(2)")
	d.expect("xp.For(3, fill, a)", "error:")
	text := d.run("%debug", "print late + i", "print box{side: i + 70}", "print count", "print twice(i)", "print a", "print nothing", "quit")
	hasInOrder(t, text, "642", "{side:72}", "does not use count", "does not use twice", "does not use a", "undefined: nothing")
}

func TestWithoutReadLineTheDebuggerReadsStandardInput(t *testing.T) {
	var out strings.Builder
	s := interp.NewSession(interp.Options{Stdin: strings.NewReader("print x * 111\r\nquit\n42\n"), Stdout: &out})
	script := "%debug b := xp.Map(func(x int64) int64 { return -x }, xp.Arange(3, 5))\nvar n int\nfmt.Scan(&n)\nfmt.Println(b, n)\n" +
		"%debug xp.Spawn(func(*xp.Task) { fmt.Println(xp.Map(func(x int64) int64 { return 2 * x }, b)) })"
	if err := s.RunScript("script.go", []byte(script), nil); err != nil {
		t.Fatal(err)
	}
	hasInOrder(t, out.String(), "333", "[-3 -4] 42", "Stopped", "[-6 -8]")
}

// Each array takes 3 MiB of a device's 8.
func TestAFailedLaunchGivesWayToNewArrays(t *testing.T) {
	d := newDebugged(t)
	xarray.Collect()
	hasInOrder(t, d.run("xp.For(2, func(i int, in []float64) { _ = in[i-1] }, xp.Ones(6<<17))"), "in[-1]")
	if text := d.run("a, b := xp.Ones(6<<17), xp.Ones(6<<17)"); text != "" {
		t.Fatal(text)
	}
	hasInOrder(t, d.run("%debug"), "dropped to save memory", "in[-1]")
}

func TestAProgramKeepsNoFailedLaunch(t *testing.T) {
	got := runScript(t, `package main
		import xp "github.com/xrepl-go/xrepl/xarray"
		func used() int64 { xp.Collect(); return xp.Memory(0).InUse }
		func main() {
			before := used()
			println(xp.Try(func() { xp.For(2, func(i int, in []float64) { _ = in[i-1] }, xp.Ones(1<<18)) }) != nil, max(used()-before, 0)>>20)
		}`)
	if got != "true 0\n" {
		t.Errorf("got %q", got)
	}
}

func TestAnInterruptEndsKernelsInTasksAndGoroutines(t *testing.T) {
	s := newStopper(t, `a := xp.Arange(4); spin := func() { fmt.Print("ready"); xp.For(4, func(i int, a []int64) { for a[i] >= 0 { a[i] = 9 } }, a) }`)
	for _, endless := range []string{
		"spin()", "xp.Try(spin); a[:] = 5", "go spin(); select {}", "xp.Spawn(func(*xp.Task) { spin() }, xp.InOut(a))",
		`fmt.Print("ready"); xp.Map(func(x int64) int64 { for x >= 0 { x &= 3 }; return x }, a)`,
	} {
		s.stop(t, endless)
		execute(t, s.Session, "if sum := xp.Map(func(x int64) int64 { return 12 / (x + 1) }, a).Sum().Int(); sum != 25 { panic(sum) }")
	}
}

// The kernel has the devices, so the cell waits for it before any of its own code runs.
func TestAnInterruptEndsAnEarlierCellsKernelThatHoldsUpACell(t *testing.T) {
	commands, begin := io.Pipe()
	s := interp.NewSession(interp.Options{Stdin: commands})
	execute(t, s, `a := xp.Arange(4); go func() { fmt.Scanln(); xp.For(4, func(i int, a []int64) { for a[i] >= 0 { a[i] = 9 } }, a) }()`)
	fmt.Fprintln(begin)
	for err := error(nil); !errors.Is(err, interp.ErrInterrupted); {
		time.Sleep(20 * time.Millisecond)
		timer := time.AfterFunc(200*time.Millisecond, s.Interrupt)
		err = s.Execute("a.Sum().Int()")
		timer.Stop()
	}
	execute(t, s, "if a.Sum().Int() != 6 { panic(a) }")
}

func TestAWaitForAKernelIsNoDeadlock(t *testing.T) {
	got := runScript(t, `func busy(x int64) int64 { for x%5e5 != 0 { x++ }; return x }
		done := make(chan int)
		go func() { done <- xp.Map(busy, xp.Arange(3)).Sum().Int() }()
		task := xp.Spawn(func(*xp.Task) { fmt.Println(xp.Map(busy, xp.Arange(2)).Ints()) })
		fmt.Println(task.Wait(), <-done)`)
	if got != "[0 500000]\n<nil> 1000000\n" {
		t.Errorf("got %q", got)
	}
}

func TestKernelShowsTheCUDAOfEachKind(t *testing.T) {
	d := newDebugged(t)
	d.prepare("func scaler(by float32) any { return func(x float32) float32 { return x * by } }")
	for function, shows := range map[string]string{
		"fill": "out[i] += int64(i) * 1001", "scaler(2)": "return x * by", "math.Sqrt": "sqrt", "func(t xp.Team) { t.Barrier() }": "t.Barrier()",
	} {
		if text := d.run("%kernel " + function); !strings.Contains(text, shows) || !strings.Contains(text, "__global__") {
			t.Errorf("%s: got\n%s", function, text)
		}
	}
}

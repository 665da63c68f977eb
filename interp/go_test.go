package interp_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

var update = flag.Bool("update", false, "remake the .out files in testdata/go with go run")

// Each program is named for the construct that it covers. Its .out file is what go run prints.
func TestProgramsPrintWhatGoPrints(t *testing.T) {
	programs, err := filepath.Glob("testdata/go/*.go")
	if err != nil || len(programs) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, program := range programs {
		t.Run(filepath.Base(program), func(t *testing.T) {
			golden := strings.TrimSuffix(program, ".go") + ".out"
			if *update {
				if err := os.WriteFile(golden, goRun(t, program), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if got, want := runScript(t, read(t, program)), read(t, golden); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func goRun(t *testing.T, program string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", program) // optimising takes most of the time
	var complaints strings.Builder
	command.Stderr = &complaints
	printed, err := command.Output()
	if strings.Contains(complaints.String(), "internal compiler error") {
		t.Skipf("Go's compiler fails on this program: %s", &complaints)
	}
	if err != nil {
		t.Fatalf("%v: %s", err, &complaints)
	}
	return printed
}

// All values of a literal are live at once. These are more than maxLive in package lower, past which registers are not shared.
func TestALongLiteralKeepsEveryValue(t *testing.T) {
	const rows = 1500
	var literal strings.Builder
	for i := range rows {
		fmt.Fprintf(&literal, "{same(%d), []int{%[1]d}},", i)
	}
	got := runScript(t, `func same(n int) int { return n }
		func check() (right int) {
			for i, row := range []struct{ n int; v []int }{`+literal.String()+`} {
				if row.n == i && row.v[0] == i { right++ }
			}
			return right
		}
		fmt.Print(check())`)
	if got != fmt.Sprint(rows) {
		t.Errorf("%s of %d rows are right", got, rows)
	}
}

func TestWhatCannotBeRightIsRefusedBeforeAnythingRuns(t *testing.T) {
	for expression, want := range map[string]string{
		"runtime.Caller(0)":                             "script.go:2:9: runtime.Caller is not supported; ",
		"log.SetFlags(log.Llongfile)":                   "script.go:2:18: log.Llongfile is not supported; ",
		"_ = unsafe.Pointer(new(int))":                  "script.go:2:12: unsafe.Pointer is not supported; ",
		"runtime.AddCleanup(new(int), func(int) {}, 1)": "script.go:2:19: the generic function runtime.AddCleanup is not supported; ",
	} {
		const start = `package main; import ("log"; "runtime"; "unsafe"); func main() { log.Print(runtime.GOOS, unsafe.Sizeof(0))`
		if got := runScript(t, start+"\n"+expression+"}"); !strings.HasPrefix(got, "error: "+want) {
			t.Errorf("%s: got %q", expression, got)
		}
	}
}

func TestEndlessRecursionIsAnErrorThroughCompiledCodeAndWithLargeFrames(t *testing.T) {
	for _, script := range []string{
		"type loop int\nfunc (l loop) String() string { return fmt.Sprint(l) }\nfmt.Print(len(loop(0).String()))",
		"var at int\nfunc down() byte { var page [1 << 16]byte; page[at] = down(); return page[at] }\nfmt.Print(down())",
	} {
		if got := runScript(t, script); got != "error: script.go:2: panic: stack overflow: the recursion is too deep\n" {
			t.Errorf("%s: got %.200q", script, got)
		}
	}
}

func TestGenericFunctionsLastWhileOthersCallThem(t *testing.T) {
	c := quietConsole(t,
		"func inner[T any](v T) any { return v }",
		"func outer[T any](v T) any { return inner(v) }",
		"func first[T any](v T) any { return second(v) }; func second[T any](v T) any { return v }",
		"func inner[T comparable](T) any { return nil }; func second[T comparable](T) any { return nil }",
	)
	c.match("fmt.Print(outer(1), first(2), inner(3), second(4))", "1 2 <nil> <nil>")
}

func TestAddingMethodsOneByOneEndsInARefusal(t *testing.T) {
	s := interp.NewSession(interp.Options{})
	execute(t, s, "type wide int")
	for n := range 64 {
		execute(t, s, fmt.Sprintf("func (w wide) m%d() int { return %[1]d }", n))
	}
	if err := s.Execute("func (wide) more() {}"); err == nil || !strings.Contains(err.Error(), "so many methods to a type is not supported") {
		t.Errorf("got %v", err)
	}
	execute(t, s, "if n := any(wide(0)).(interface{ m7() int }).m7(); n != 7 { panic(n) }")
}

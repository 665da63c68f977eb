package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestIncomplete(t *testing.T) {
	for cell, want := range map[string]bool{
		"": false, "// {": false, "x := 1": false, "x++": false, "f(1);": false, `"{"`: false, "%who (": false,
		"%debug": false, "%debug f(": true, "%kernel func() {": true,
		"x :=": true, "a.": true, "if x {": true, "f(1,\n": true, "s := `a\n": true, "/* a": true, "1 + // more": true,
		"f(]": false, "}": false, `f("a)`: false, "for {\nf(\"a)": true,
	} {
		if got := interp.Incomplete(cell); got != want {
			t.Errorf("Incomplete(%q) = %v", cell, got)
		}
	}
}

func TestHelpListsMagicsThatRun(t *testing.T) {
	c := newConsole(t, interp.Options{})
	for magic, shows := range map[string]string{"%devices": "cpu:1", "%memory": "8 MiB", "%who": "no names"} {
		c.expect("%help", magic)
		c.expect(magic, shows)
	}
}

func TestRichOutputKeepsItsPlaceAmongPrintedText(t *testing.T) {
	var out strings.Builder
	s := interp.NewSession(interp.Options{Stdout: &out, Show: func(output interp.Rich) {
		headline, _, _ := strings.Cut(output.Text, "\n")
		fmt.Fprintf(&out, "<%s, result %t>\n", headline, output.Result)
	}})
	execute(t, s, `a := xp.Arange(4, xp.Int32); fmt.Fprintln(os.Stdout, "first"); 6 * 7`)
	execute(t, s, `a[1:] + a[:-1]`)
	const want = `first
<a: int32[4]  split(0)  16 B, result false>
<42, result true>
<int32[3]  split(0) sizes 1,2  12 B, result true>
a: block 0 Modified → Shared
moved 4 B in 1 transfer
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestAFrontEndMayNumberTheCells(t *testing.T) {
	var out strings.Builder
	number := 0
	s := interp.NewSession(interp.Options{Stdout: &out, Number: func() int { return number }})
	for _, cell := range []struct {
		number int
		text   string
	}{{3, "40"}, {0, "two := 2; 7"}, {5, "_ + Out[3]/40*two"}, {0, "%history"}} {
		number = cell.number
		execute(t, s, cell.text)
	}
	if want := "Out[3]: 40\n7\nOut[5]: 42\n3  40\n5  _ + Out[3]/40*two\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestWithoutStdinALineIsAskedForOnlyWhenOneIsRead(t *testing.T) {
	var out strings.Builder
	s := interp.NewSession(interp.Options{Stdout: &out, ReadLine: func(prompt string) (string, error) {
		fmt.Fprintf(&out, "<%s>", prompt)
		return "21", nil
	}})
	execute(t, s, `in := bufio.NewReader(os.Stdin); fmt.Print("made ")`)
	execute(t, s, `var a, b int; fmt.Fscanln(in, &a); fmt.Scanln(&b); a + b`)
	if want := "made <><>Out[2]: 42\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

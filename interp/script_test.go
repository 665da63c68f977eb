package interp_test

import (
	"strings"
	"testing"
)

func TestScripts(t *testing.T) {
	const flags = "package main\nimport (\"flag\"; \"fmt\"; \"os\")\nvar n = flag.Int(\"n\", 1, \"steps\")\n" +
		"func main() { flag.Parse(); fmt.Println(*n, flag.Args(), os.Args[0]) }"
	const usage = "Usage of script.go:\n  -n int\n    \tsteps (default 1)\n"
	for _, c := range []struct{ name, source, args, want string }{
		{"flags", flags, "-n 3 rest", "3 [rest] script.go\n"},
		{"help", flags, "-h", usage + "error: exit status 0\n"},
		{"a bad flag", flags, "-m", "flag provided but not defined: -m\n" + usage + "error: exit status 2\n"},
		{"a bad flag in a set", "flag.NewFlagSet(``, flag.ExitOnError).Parse([]string{`-h`})", "", "Usage:\nerror: exit status 0\n"},
		{"exit skips deferred calls", "func() { defer println(1); os.Exit(3) }()", "", "error: exit status 3\n"},
		{"standard input", "var n int\nfmt.Scan(&n)\nrest, _ := io.ReadAll(os.Stdin)\nfmt.Print(n, string(rest))", "", "7 eight\n"},
		{"first line", "\uFEFF#!/usr/bin/env xrepl\r\npackage main\r\nfunc main() {\r\npanic(1)\r\n}\r\n", "", "error: script.go:4: panic: 1\n"},
		{"no main", "package main", "", "error: script.go:1:9: function main is undeclared in the main package\n"},
		{"a library", "package lib", "", "error: script.go:1:9: package lib is not a program; a script is package main\n"},
		{"nothing runs before a type error", "package main\nfunc main() {\nprintln(1)\nx := 1\n}", "", "error: script.go:4:1: declared and not used: x\n"},
		{"cells are quiet", "a := xp.Arange(3)\na.Size()\nfmt.Println(a)\n%status on\n1 + 1", "", "[0 1 2]\nOut[5]: 2\n"},
		{"cells stop at an error", "println(1)\n\nif true {\n\tmissing()\n}\nprintln(2)", "", "1\nerror: script.go:4:2: undefined: missing\n"},
		{"an unfinished cell", "println(1)\nfor {\n", "", "error: script.go:2:7: expected '}', found 'EOF'\n"},
		{
			"neighbouring declarations see each other",
			"func even(n int) bool { return n == 0 || odd(n-1) }\n\nfunc odd(n int) bool { return n != 0 && even(n-1) }\nprintln(even(4))", "", "true\n",
		},
		{"defer waits for the end", "w := bufio.NewWriter(os.Stdout)\ndefer w.Flush()\nfmt.Fprint(w, 1)", "", "1"},
		{
			"the order of deferred calls",
			"n := 0\ndefer print(n)\nfor i := range slices.Values([]int{1, 2}) { defer print(i) }\nfunc() { defer print(4) }()\nn++\nprint(3)", "", "43210",
		},
		{"defer after a panic", "defer print(1)\npanic(2)\nprint(3)", "", "1error: script.go:2: panic: 2\n"},
		{"defer after a type error", "defer func() { print(recover() == nil) }()\nmissing()", "", "trueerror: script.go:2:1: undefined: missing\n"},
		{"recover ends the script well", "defer func() { fmt.Print(recover()) }()\npanic(2)\nprint(3)", "", "2"},
		{"no recover for a goroutine", "defer func() { print(recover() == nil) }()\ngo panic(2)\nselect {}", "", "trueerror: script.go:2: panic: 2\n"},
		{"a deferred call panics", "defer print(1)\ndefer func() { panic(2) }()", "", "1error: script.go:2: panic: 2\n"},
		{"exit skips a script's deferred calls", "defer print(1)\nos.Exit(3)", "", "error: exit status 3\n"},
		{
			"nothing runs before a bad import", "print(1)\nimport `net/http`", "",
			"error: script.go:2:8: could not import net/http (not supported: it is not built into xrepl; compile the program with go build instead)\n",
		},
		{"main is called at the end", "defer print(3)\nn := 2\nfunc main() { if print(n); n > 1 { n--; main() } }\nprint(0)", "", "0213"},
		{"main is not called twice", "func main() { print(1) }\nmain()\nprint(2)", "", "12"},
		{"main is not called after an error", "func main() { print(1) }\npanic(2)", "", "error: script.go:2: panic: 2\n"},
		{
			"declarations apart", "func ping() { respond() }\nprint(1)\nfunc respond() {}", "",
			"error: script.go:1:15: undefined: respond; if respond comes later, put the two declarations next to each other\n",
		},
		{"deep nesting", strings.Repeat("(", 501) + "1" + strings.Repeat(")", 501), "", "error: script.go:1:501: brackets nested more than 500 deep are not supported\n"},
	} {
		if got := runScript(t, c.source, strings.Fields(c.args)...); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestScriptsGetAdvice(t *testing.T) {
	program := func(body string) string {
		return "package main\nimport xp \"github.com/xrepl-go/xrepl/xarray\"\nfunc main() { a := xp.Ones(2)\n" + body + "\n}"
	}
	const only = "array notation works only in cells and in scripts without a package clause"
	for _, c := range []struct{ source, want string }{
		{program("_ = a + a"), "operator + not defined on a (variable of type *xarray.Array); " + only},
		{program("_ = a[1:]"), only + ": call Slice"},
		{program("a *= 2"), only + ": call Set"},
		{program("_ = a[::2]"), "script.go:4:7: middle index required in 3-index slice; " + only},
		{program("_ = a @ a"), only},
		{program("println(a == a)"), "true\n"},
		{program("a.Shuffle()"), "script.go:4:1: warning: the result of a.Shuffle() is dropped, and a does not change; assign it, as in a = a.Shuffle()\n"},
		{program("_ = a.Mul(1/2)"), "script.go:4:11: warning: 1 / 2 is an integer division"},
		{program("a.Reshape(1, 2).Set(0)"), "script.go:4:1: warning: this write is lost"},
		{program("a.Shufle()"), "script.go:4:3: a.Shufle undefined; did you mean Shuffle?"},
		{program("_ = a.Add(np.ones(2))"), "did you mean xp.Ones?"},
		{program("println(a, “x”)"), "script.go:4:12: curly quote"},
		{"a := xp.Ones(2)\na.Shuffle()\nprintln(1)", "script.go:2:1: warning: the result of a.Shuffle() is dropped"},
		{"a := xp.Ones(4)\ncollective.AllGather(a, collective.Ring())", "warning: the result of collective.AllGather(a, collective.Ring()) is dropped"},
		{"a := xp.Ones(2)\na.Shuffle();", "script.go:2:1: warning: the result of a.Shuffle() is dropped"},
		{"a := xp.Ones(2)\na[0] = 3\nfmt.Println(a**2)", "[9. 1.]\n"},
	} {
		if got := runScript(t, c.source); !strings.Contains(got, c.want) {
			t.Errorf("%s\ngives %q, want %q in it", c.source, got, c.want)
		}
	}
}

func TestAScriptFromWindowsRunsAsACleanOne(t *testing.T) {
	const clean = "#!/usr/bin/env xrepl\n%status on\ntext := `a\nb`\nlen(text)\na := xp.Arange(3);\n(a[::2] +\n1).Ints()\n%status off\na[5] = 0\n"
	want := runScript(t, clean)
	if got := runScript(t, "\uFEFF"+strings.ReplaceAll(clean, "\n", "\r\n")); got != want || !strings.Contains(want, "[1 3]\nerror: script.go:10: ") {
		t.Errorf("got %q, and from the clean script %q", got, want)
	}
}

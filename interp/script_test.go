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

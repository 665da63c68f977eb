package interp_test

import (
	"os"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestASavedScriptGivesTheSameResults(t *testing.T) {
	inTempDir(t)
	write(t, "library.go", "func triple(n int) int { return 3 * n }\n")
	write(t, "echo.go", "fmt.Println(os.Args[1:])\n")
	c := newConsole(t, interp.Options{})
	shown := c.run(
		"%status off", "x := 1", "x := x + 1", "x = 7; panic(x)", "x * 21 // the answer", "_ + 1", `"_ Out[5]" + fmt.Sprint(_, Out[5])`,
		"out5 := 0", "func f() int { return 1 }", "func f() int { return 2 + Out[5] }", "type P struct{}", "type P struct{ X int }",
		"P{f() + out5}", `strconv.Atoi("12")`, "_, ok := map[int]int{}[_]", "ok", "!ok",
		"defer fmt.Println(`second`)\nfmt.Println(`first\n// In[1]\n%who`)", "%timeit -n 1 -r 1 x++", "%time y := x", "y",
		"a := xp.Arange(4);", "(a * a).Sum().Int()", "2*_ + _", "%run library.go", "triple(_)", "%run echo.go 'a b' ''", "%history 1",
	)
	const want = "42\n43\n_ Out[5]43 42\n{44}\n12\nfalse\ntrue\nfirst\n// In[1]\n%who\nsecond\n2\n14\n42\n126\n[a b ]\n"
	for line := range strings.Lines(want) {
		if !strings.Contains(shown, line) {
			t.Errorf("the session did not show %q:\n%s", line, shown)
		}
	}
	c.expect("%save my session.go", "in my session.go")
	if err := os.Remove("library.go"); err != nil {
		t.Fatal(err)
	}
	script := read(t, "my session.go")
	if got := runScript(t, script); got != want {
		t.Errorf("the script printed\n%s\nand is\n%s", got, script)
	}
	if got := c.run("%reset", "%run 'my session.go'", "y", "%save again.go"); !strings.HasPrefix(got, want+"Out[") {
		t.Errorf("%%run printed\n%s", got)
	}
	if got := runScript(t, read(t, "again.go")); got != want+"2\n" {
		t.Errorf("the script that was saved again printed\n%s", got)
	}
}

func TestSaveLosesNoFile(t *testing.T) {
	inTempDir(t)
	write(t, "mine.go", "precious")
	c := newConsole(t, interp.Options{})
	c.expect("%save new.go", "error: In[1]:1: there is nothing to save")
	c.expect("x := 1", "")
	c.expect("%save mine.go", "error: In[3]:1: mine.go exists, and this session did not write it as it is; %save -f mine.go replaces it")
	if got := read(t, "mine.go"); got != "precious" {
		t.Errorf("the file has become %q", got)
	}
	c.expect("%save -f mine.go", "saved 1 cell in mine.go")
	c.expect("%save mine.go // again", "saved 1 cell in mine.go")
	write(t, "mine.go", read(t, "mine.go")+"// a remark\n")
	c.expect("%save mine.go", "error: In[6]:1: mine.go exists")
	c.expect("%save no/such.go", "error: In[7]:1: cannot write no/such.go: ")
	c.expect("%save -f", "error: In[8]:1: %save needs the name of a file")
}

func TestRunKeepsThePromptAlive(t *testing.T) {
	t.Setenv("HOME", inTempDir(t))
	t.Setenv("USERPROFILE", os.Getenv("HOME"))
	write(t, "bob's cells.go", "\uFEFF// kept stays.\r\nkept := 1\r\n%lazy off\r\nos.Exit(0)\r\nkept = 2\r\n")
	write(t, "program.go", "package main\nimport (\"fmt\"; \"os\")\nvar hidden = 1\nfunc main() { fmt.Println(os.Args); os.Exit(3) }")
	write(t, "itself.go", "%run itself.go\n")
	write(t, "fails.go", "before := 1\n\nbefore = 2; panic(1)\n")
	write(t, "binary", "\x00")
	c := newConsole(t, interp.Options{})
	c.expect("%run ~/bob's cells.go", "")
	c.expect("kept", "Out[2]: 1")
	c.expect("?kept", "kept stays.")
	c.expect("echo := make(chan int); go func() { echo <- <-echo }()", "")
	c.expect(`%run program.go -n "a; b" $HOME`, "[program.go -n a; b $HOME]\nerror: program.go: exit status 3")
	c.expect("echo <- 5; <-echo", "5")
	c.expect("hidden", "error: In[7]:1:1: undefined: hidden")
	c.expect("%run itself.go", "error: itself.go:1: scripts that run scripts more than 20 deep are not supported")
	c.expect("%run fails.go x", "error: fails.go:3: panic: 1")
	c.expect("fmt.Print(before, os.Args)", "1 [xrepl]")
	c.expect("%run missing.go", "error: In[11]:1: cannot read missing.go: ")
	c.expect("%run .", "error: In[12]:1: cannot read .: it is not a regular file")
	c.expect("%load binary", "error: In[13]:1: cannot read binary: it is not text")
	c.expect(`%run fails.go "x`, `error: In[14]:1: the quote in "x is not closed`)
}

func TestLoadProposesOrRuns(t *testing.T) {
	inTempDir(t)
	const text = "x := 6\n%precision 1\nx = 7\nfloat64(x) / 3"
	write(t, "cell.go", text+"\n")
	newConsole(t, interp.Options{}).expect("%load cell.go", "Out[1]: 2.3\n")

	var proposed string
	c := newConsole(t, interp.Options{Propose: func(cell string) { proposed = cell }})
	if got := c.run("%load cell.go", "%who"); proposed != text || got != "no names yet\n" {
		t.Errorf("%%load proposed %q and printed %q", proposed, got)
	}
	c.expect(proposed, "Out[3]: 2.3\n")
	c.expect("package main\nfunc main() { println(`a program`) }", "a program\n")
}

func TestEditRunsWhatTheEditorLeaves(t *testing.T) {
	needsShell(t)
	inTempDir(t)
	write(t, "my editor", "#!/bin/sh\nsed \"$1\" \"$2\" > edited && cat edited > \"$2\"\n")
	write(t, "-a; b.go", "fmt.Println(1)\n")
	editor := func(script string) { t.Setenv("VISUAL", "'./my editor' "+script) }
	newConsole(t, interp.Options{}).expect("%edit", "error: In[1]:1: %edit needs a terminal")

	c := newConsole(t, interp.Options{Interactive: func(run func(stdin, stdout, stderr *os.File) error) error {
		return run(os.Stdin, os.Stdout, os.Stderr)
	}})
	c.prepare("// f gives 1.\nfunc f() int { return 1 }; other := 1", "f() + 10")
	editor("s/10/ten/")
	c.expect("%edit", "error: In[3]:1:7: undefined: ten")
	editor("s/ten/20/")
	c.expect("%edit", "Out[4]: 21")
	c.expect("%edit f", "nothing has changed")
	editor("s/1/2/")
	c.expect("%edit f", "")
	c.expect("fmt.Print(f(), other)", "2 1")
	c.expect("?f", "f gives 2.")
	c.expect("%edit -a; b.go", "2\n")
	c.expect("%edit other", "error: In[10]:1: other is not a function or a type")
	t.Setenv("VISUAL", "false")
	c.expect("%edit f", "error: In[11]:1: the editor false failed, so nothing runs")
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", "no-such-editor -w")
	c.expect("%edit f", "error: In[12]:1: the editor no-such-editor is not installed")
}

func TestAnExclamationMarkIsGoOrTheShell(t *testing.T) {
	needsShell(t)
	inTempDir(t)
	c := newConsole(t, interp.Options{})
	c.prepare("ok, n, echo := false, 1, 2")
	c.expect("!ok", "Out[2]: true")
	c.expect("!", "error: In[3]:1: ! needs a command")
	c.expect("!echo \"it's\" // `echo up` | tr a-z A-Z", "IT'S // UP\n")
	c.expect("!echo one\n!echo two", "one\ntwo\n")
	c.expect("!exit 3", "error: In[6]:1: exit: exit status 3")
	c.expect("!n > echo", "error: In[7]:1:2: invalid operation")
	c.expect("!cd /", `error: In[8]:1: each command has a shell of its own, so cd would change nothing; use os.Chdir("/")`)
	c.expect("!ok &&\n\tn > 0", "Out[9]: true")
	if entries, _ := os.ReadDir("."); len(entries) > 0 {
		t.Errorf("a command has made %v", entries)
	}
}

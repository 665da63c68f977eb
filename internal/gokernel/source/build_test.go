package source_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var slow = flag.Bool("source.slow", false, "also build with -trimpath, which compiles the standard library again")

// mainFile prints what each of its kernels computes, on a line each.
const mainFile = `package main

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/source"
	"github.com/xrepl-go/xrepl/internal/gokernel/translate"
)

type box struct{ n int }

func (b box) own() int { return b.n + 1 }

func main() {
	for _, f := range []any{
		func(x int) int { return box{x}.own() },
		func(x int) int { return x * factor },
		func(x int) int { return max(x, 9) },
	} {
		if k, _, err := translate.Kernel(gokernel.Map, reflect.ValueOf(f), source.Find); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(strings.Split(k.String(), "\n")[2])
		}
	}
}
`

// project is a folder with a module that may import this one's internal packages.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T) project {
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	p := project{t, t.TempDir()}
	p.write("go.mod", "module github.com/xrepl-go/xrepl/trial\ngo 1.26.0\n")
	p.write("go.work", "go 1.26.0\nuse .\nuse \""+filepath.ToSlash(root)+"\"\n")
	p.write("main.go", mainFile)
	p.write("plain.go", "//go:build !fast\npackage main\nconst factor = 2")
	p.write("tagged.go", "//go:build fast\npackage main\nconst factor = 3")
	p.write("another.go", "//go:build ignore\npackage main\ntype box int\nfunc (box) own() int { return 0 }\nfunc max(a, b int) int { return a }")
	return p
}

func (p project) write(name, text string) {
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o666); err != nil {
		p.Fatal(err)
	}
}

func (p project) date(name string, when time.Time) {
	if err := os.Chtimes(filepath.Join(p.dir, name), when, when); err != nil {
		p.Fatal(err)
	}
}

// prints runs a command, whose lines of output must match some patterns.
func (p project) prints(command string, lines ...string) {
	p.Helper()
	words := strings.Fields(command)
	run := exec.CommandContext(p.Context(), words[0], words[1:]...)
	run.Dir, run.Env = p.dir, append(os.Environ(), "GOFLAGS=", "GOWORK="+filepath.Join(p.dir, "go.work"))
	output, err := run.CombinedOutput()
	if want := "^.*" + strings.Join(lines, ".*\n.*") + ".*\n?$"; err != nil || !regexp.MustCompile(want).Match(output) {
		p.Fatalf("%s: %v\ngot\n%swant %q", command, err, output, lines)
	}
}

const own, builtin, changed = `Add\(v0, int64\(1\)\)`, `Max\(v0`, `has changed since the program was built.*build the program again`

func TestAKernelIsWhatWasCompiled(t *testing.T) {
	p := newProject(t)
	p.prints("go build -tags fast -o trial.exe .")
	p.prints("./trial.exe", own, `Mul\(v0, int64\(3\)\)`, builtin)

	p.date("trial.exe", time.Now().Add(-time.Minute))
	p.date("main.go", time.Now().Add(-time.Hour))
	p.write("tagged.go", "//go:build fast\npackage main\nconst factor = 4")
	p.prints("./trial.exe", own, "tagged.go "+changed, builtin)
	p.write("main.go", strings.Replace(mainFile, "+ 1", "+ 2", 1))
	p.prints("./trial.exe", changed, changed, changed)

	p.write("main.go", strings.Replace(mainFile, "func main", "\n\n\nfunc main", 1))
	p.date("main.go", time.Now().Add(-time.Hour))
	p.prints("./trial.exe", "is not at this line", "is not at this line", "is not at this line")

	p.write("main.go", mainFile)
	p.date("main.go", time.Now().Add(48*time.Hour))
	p.prints("./trial.exe", own, changed, builtin)

	if err := os.Remove(filepath.Join(p.dir, "main.go")); err != nil {
		t.Fatal(err)
	}
	const missing = "cannot be read.*run the program where it was built"
	p.prints("./trial.exe", missing, missing, missing)
}

func TestListedFilesMayNotBeTheWholeFolder(t *testing.T) {
	p := newProject(t)
	for range 2 { // the second comes from go's cache, and is older than the file
		p.prints("go run main.go tagged.go", own, "factor is also declared in .*cannot tell which", "this max hides Go's own")
		p.write("main.go", mainFile)
	}
}

func TestTrimmedPathsAreExplained(t *testing.T) {
	if !*slow {
		t.Skip("it compiles the standard library again; pass -source.slow")
	}
	const advice = "build it without -trimpath"
	newProject(t).prints("go run -trimpath .", advice, advice, advice)
}

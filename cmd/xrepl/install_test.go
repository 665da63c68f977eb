package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheBinaryNeedsNothingFromTheEnvironment(t *testing.T) {
	cmd := prepare(t, "xrepl", "--devices", "cpu:2")
	cmd.Env, cmd.Stdin = []string{}, strings.NewReader(`?xp.Arange
slices.Max(xp.Map(func(x int64) int64 { return x * x }, xp.Arange(5)).Ints())`)
	got := finish(t, cmd)
	if got.status != 0 || got.stderr != "" {
		t.Errorf("exit status %d\n%s", got.status, got.stderr)
	}
	findInOrder(t, got.stdout, []string{`func Arange\(.*\n+.*stop`, `Out\[\d\]: 16`})
}

const importer = `package main

import (
	"fmt"

	"github.com/xrepl-go/xrepl/collective"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func main() { fmt.Println(collective.AllReduce(xp.Arange(8), "+").Ints()) }
`

func TestAnotherModuleImportsTheLibraries(t *testing.T) {
	t.Parallel()
	const module = "github.com/xrepl-go/xrepl"
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// The other module starts from our requirements, so that the test needs no network.
	requirements := strings.Replace(contents(t, "../../go.mod"), module, "example.com/other", 1)
	requirements += "\nrequire " + module + " v0.0.0\nreplace " + module + ` => "` + filepath.ToSlash(root) + "\"\n"
	cmd := prepare(t, "go", "run", ".")
	for name, text := range map[string]string{"go.mod": requirements, "go.sum": contents(t, "../../go.sum"), "main.go": importer} {
		if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd.Env = append(os.Environ(), "XREPL_DEVICES=cpu:4") // with the user's own settings of go
	if got := finish(t, cmd); got.stdout != "[12 16]\n" {
		t.Errorf("got %+v", got)
	}
}

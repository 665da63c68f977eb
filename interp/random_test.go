package interp_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

var (
	programCount = flag.Int("programs", 30, "how many random programs to compare with go run")
	firstSeed    = flag.Int("seed", 0, "the seed of the first random program")
)

func TestRandomProgramsPrintWhatGoPrints(t *testing.T) {
	// The methods of a program's types keep its code for the life of the process, which slows every later collection.
	// So this test waits until the others are over.
	t.Parallel()
	const batch = 30 // programs in one file, since go run is slow to start
	end := *firstSeed + *programCount
	for first := *firstSeed; first < end; first += batch {
		t.Run(fmt.Sprint(first), func(t *testing.T) { compareWithGo(t, first, min(first+batch, end)) })
	}
}

func compareWithGo(t *testing.T, first, end int) {
	t.Helper()
	const separator = "\x00next program\n"
	source, calls := programsStart, ""
	for seed := first; seed < end; seed++ {
		source += randomFunction(seed)
		calls += fmt.Sprintf("global = 0; try(func() { show(program%d()) }); fmt.Print(%q)\n", seed, separator)
	}
	source += "func main() {\n" + calls + "}\n"
	path := filepath.Join(t.TempDir(), "random.go")
	write(t, path, source)
	want, got := strings.Split(string(goRun(t, path)), separator), strings.Split(runScript(t, source), separator)
	for n := range min(len(got), len(want)) {
		if got[n] != want[n] {
			t.Fatalf("seed %d:\n%s\ngot:\n%s\nwant:\n%s", first+n, randomFunction(first+n), got[n], want[n])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%d of %d programs ran", len(got)-1, len(want)-1)
	}
}

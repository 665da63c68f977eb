package interp_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/xarray"
)

var checkpointRuns = flag.Int("checkpoint.runs", 8, "how many random sessions to save and restore")

// useDevices replaces the devices, until the test ends.
func useDevices(t *testing.T, count int) { onDevices(t, fmt.Sprint("cpu:", count), 8<<20) }

// quietSession returns a function that runs a cell, and gives what that prints.
func quietSession(t *testing.T) (*interp.Session, func(cell string) string) {
	c := quietConsole(t)
	return c.Session, func(cell string) string {
		t.Helper()
		c.out.Reset()
		c.prepare(cell)
		return c.out.String()
	}
}

func checkpointData(t *testing.T, name string) string {
	return read(t, filepath.Join("testdata", "checkpoint", name))
}

func TestACheckpointRestoresWhole(t *testing.T) {
	cells, want := checkpointData(t, "session.cells"), checkpointData(t, "restored.txt")
	stored, err := os.ReadFile("../cmd/xrepl/testdata/released/0.1.0/checkpoint.xrepl")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	useDevices(t, 4)
	verify := func(which string) {
		if got := replay(want); got != want {
			t.Errorf("%s checkpoint gives:\n%s", which, got)
		}
	}
	if err := os.WriteFile("state.xrepl", stored, 0o600); err != nil {
		t.Fatal(err)
	}
	verify("the stored")

	_, run := quietSession(t)
	cell := ""
	for line := range strings.Lines(cells) {
		if cell += line; !interp.Incomplete(cell) {
			run(cell)
			cell = ""
		}
	}
	run("%checkpoint state.xrepl")
	verify("a new")

	run("%restore state.xrepl\n%checkpoint state.xrepl")
	want = strings.Replace(want, "not saved: Color.Send, since it uses send, which is not saved\n", "", 1) // its stand-in is saved
	verify("a restored session's")
}

func TestCheckpointsInASession(t *testing.T) {
	want := checkpointData(t, "session.txt")
	t.Chdir(t.TempDir())
	xarray.Collect()
	if got := replay(want); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestASavedScriptRestoresAndCallsNoMain(t *testing.T) {
	t.Chdir(t.TempDir())
	_, run := quietSession(t)
	run("n := 4\nfunc main() { fmt.Println(`main`) }\n%checkpoint a b\n%reset\n%restore a b")
	run("fmt.Println(n + 1)")
	run("%save work.go\n%reset")
	if got, want := run("%run work.go"), "restored 2 names from a b\n5\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASemicolonIsPartOfAFilesNameOnlyIfQuoted(t *testing.T) {
	t.Chdir(t.TempDir())
	_, run := quietSession(t)
	for typed, want := range map[string]string{"a;": "a", "b ; // quietly": "b", `"c;"`: "c;", "d;e": "d;e"} {
		run("n := 1\n%checkpoint " + typed)
		if _, err := os.Stat(want); err != nil {
			t.Errorf("%%checkpoint %s: %v", typed, err)
		}
	}
}

func TestARestoreThatFillsADeviceChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	useDevices(t, 2)
	_, run := quietSession(t)
	run("a, b, n := xp.Ones(1 << 20, xp.Int8), xp.Ones(9 << 20, xp.Int8).WithMode(xp.PartialMax), 1\n%checkpoint state")
	useDevices(t, 1)
	s, run := quietSession(t)
	run("a, n := xp.Full(2, 1), 2")
	err := s.Execute("%restore state")
	if got := run("fmt.Println(a[0], n)"); got != "2 2\n" || err == nil || !strings.Contains(err.Error(), "out of memory on cpu:0") {
		t.Errorf("got %q after the error %v", got, err)
	}
}

func TestWhatWasEvictedOrFindsNoRoomIsRestoredToHost(t *testing.T) {
	t.Chdir(t.TempDir())
	useDevices(t, 2)
	_, run := quietSession(t)
	const (
		arrays = "a := xp.Arange(600_000).Reshape(600, -1).Reshard(xp.Split(1).Order(1, 0)).Evict(0).Evict(1); v := a[1]; b := xp.Ones(5 << 20, xp.Int8, xp.On(0))"
		places = "for _, x := range []*xp.Array{a, b} { fmt.Println(x.Layout(), x.Blocks()[0].State) }"
	)
	run(arrays + "\n%checkpoint state\nb[0] = 2")
	for _, step := range [][2]string{
		{"%restore state", "restored 3 names from state\nb: its devices have no room, so it lies on Host, as after Evict\n"},
		{places, "split(1) order 1,0 Invalid\non(0) Invalid\n"},
		{"fmt.Println(b[0], b.Min()); b = nil; v += 1; fmt.Println(a[1, 999], a.Sum())", "1 1\n2000 179999701000\n"},
		{"%reset\n%restore state", "restored 3 names from state\n"},
		{places, "split(1) order 1,0 Invalid\non(0) Modified\n"},
	} {
		if got := run(step[0]); got != step[1] {
			t.Errorf("%s gives %q, want %q", step[0], got, step[1])
		}
	}
}

func TestAnArrayTooLargeForFewerDevicesIsRestoredToHost(t *testing.T) {
	t.Chdir(t.TempDir())
	useDevices(t, 2)
	_, run := quietSession(t)
	run("a := xp.Ones(9 << 20, xp.Int8); v := a[:3]\n%checkpoint state")
	useDevices(t, 1)
	_, run = quietSession(t)
	for _, step := range [][2]string{
		{"%restore state", "restored 2 names from state\na: its devices have no room, so it lies on Host, as after Evict\n"},
		{"%checkpoint again", "saved 2 names in again\n"},
		{"fmt.Println(v, a.Reshard(xp.On(xp.Host)).Sum())", "[1 1 1] 9437184\n"},
	} {
		if got := run(step[0]); got != step[1] {
			t.Errorf("%s gives %q, want %q", step[0], got, step[1])
		}
	}
}

func TestAnInterruptedRestoreIsAllOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	s, run := quietSession(t)
	run("a, n := xp.Full(1, 1 << 16), 1\nfunc f() int { return n }\ntype T int\nfunc (T) M() int { return 1 }\n%checkpoint state")
	began := time.Now()
	run("%restore state")
	takes := time.Since(began)
	for step := range 20 {
		run("a.Set(2); n = 2\nfunc f() int { return -n }\nfunc (T) M() int { return 2 }")
		run("func g() int { return f() * T(0).M() }")
		fired := make(chan bool)
		time.AfterFunc(takes*time.Duration(step)/16, func() { s.Interrupt(); close(fired) })
		err, want := s.Execute("%restore state"), "1 1 1\n"
		<-fired
		if errors.Is(err, interp.ErrInterrupted) {
			want = "2 2 -4\n"
		} else if err != nil {
			t.Fatal(err)
		}
		if got := run("fmt.Println(a.Max().Int(), n, g())"); got != want {
			t.Fatalf("after the error %v: got %q, want %q", err, got, want)
		}
	}
}

func TestCtrlCStopsTheSurveyOfValues(t *testing.T) {
	t.Chdir(t.TempDir())
	s, run := quietSession(t)
	run("var tree any; for range 60 { tree = [2]any{tree, tree} }") // 2^60 leaves, though little memory
	done := make(chan error)
	go func() { done <- s.Execute("%checkpoint state") }()
	for {
		select {
		case <-time.After(20 * time.Millisecond):
			s.Interrupt()
		case err := <-done:
			if _, missing := os.Stat("state"); !errors.Is(err, interp.ErrInterrupted) || missing == nil {
				t.Errorf("got the error %v, and %v for the file", err, missing)
			}
			return
		}
	}
}

func TestNumPyReadsACheckpoint(t *testing.T) {
	python := cmp.Or(os.Getenv("XREPL_TEST_PYTHON"), "python3")
	if err := exec.CommandContext(t.Context(), python, "-c", "import numpy").Run(); err != nil {
		t.Skipf("%s cannot import numpy (%v); XREPL_TEST_PYTHON may name a Python that can", python, err)
	}
	t.Chdir(t.TempDir())
	_, run := quietSession(t)
	run("a := xp.Arange(6).Reshape(2, 3).Reshard(xp.Split(1).Order(1, 0)); b, v, sum, half := a, a[::-1, 1], a.Sum(), a[0].AsType(xp.BFloat16)\n%checkpoint s")
	const program = `import numpy; f = numpy.load("s"); print(*[(f[n].tolist(), f[n].dtype.name) for n in ["a", "b", "v", "sum", "half"]])`
	got, err := exec.CommandContext(t.Context(), python, "-c", program).CombinedOutput()
	const want = "([[0, 1, 2], [3, 4, 5]], 'int64') ([[0, 1, 2], [3, 4, 5]], 'int64') ([4, 1], 'int64') (15, 'int64') ([0.0, 1.0, 2.0], 'float32')"
	if err != nil || strings.TrimSpace(string(got)) != want {
		t.Errorf("%v: got %s, want %s", err, got, want)
	}
}

// randomArrays returns a cell that makes the list all, of arrays of two axes and of what comes of them.
func randomArrays(r *rand.Rand, devices int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	cell := "var all []*xp.Array\n"
	for i := range 8 {
		rows, columns, d, e := r.IntN(7), 1+r.IntN(6), r.IntN(devices), r.IntN(devices+1)-1
		layout := pick("Split(0)", "Split(1)", "Split(0, 1)", "Split(xp.Whole, 1)", "Pencil(1, 0)", "Cyclic(0, 1)", "Cyclic(1, 2)", "Replicated()",
			fmt.Sprintf("On(%d)", e), fmt.Sprintf("Split(1).On(%d, %d)", d, e), fmt.Sprintf("Split(0, 1).Grid(1, %d)", devices),
			fmt.Sprintf("Split(1).Sizes(1, %d).On(%d, %d)", columns-1, e, d), fmt.Sprintf("Replicated().On(%d)", d),
			fmt.Sprintf(`IndexMap(map[int][]string{%d: {":, ::2", ":, 1:"}, -1: {":1"}})`, d)) + pick("", "", ".Order(1, 0)")
		cell += fmt.Sprintf("a%d := (xp.Arange(%d) %% 3 + 1).Reshape(%d, %d).AsType(xp.DType(%d)).Reshard(xp.%s)%s\n", i, rows*columns, rows, columns, r.IntN(15), layout,
			pick("", "", "", ".WithMode(xp.PartialSum)", ".WithMode(xp.PartialProd)", ".Sum(0)[None]", "[:, 1:].Copy()", ".Evict(0)"))
		for range 3 {
			cell += fmt.Sprintf("all = append(all, a%d%s)\n", i, pick("", ".T()", "[::-1]", "[1:, ::2]", "[3:3]", ".Sum()", ".Block(-1).Copy()", ".Flip()[:, :1]"))
		}
		cell += fmt.Sprintf("a%d = nil\n", i)
	}
	return cell + "var layouts []xp.Layout; for _, a := range all { layouts = append(layouts, a.Layout()) }"
}

func TestRandomSessionsRestoreOnOtherDevices(t *testing.T) {
	const (
		values = "for _, a := range all { fmt.Println(a.DType(), a.Shape(), a.Mode(), a) }"
		places = "for n, a := range all { fmt.Println(layouts[n], a.Layout().Equal(layouts[n])); for i, b := range a.Blocks() { fmt.Println(b.Device, b.Index, a.Block(i)) } }"
		// Each write shows in the views that share its storage.
		writes = "for i, a := range all { a.Set(i % 2); fmt.Println(all[i/3*3:][:3]) }"
	)
	t.Chdir(t.TempDir())
	for seed := range uint64(*checkpointRuns) {
		r := rand.New(rand.NewPCG(seed, 0))
		devices := 1 + r.IntN(6)
		useDevices(t, devices)
		_, run := quietSession(t)
		made := randomArrays(r, devices)
		run(made)
		before := run(values) + run(places)
		run("%checkpoint state")
		wantValues, wantPlaces, wantWrites := run(values), run(places), run(writes)
		if before != wantValues+wantPlaces {
			t.Fatalf("seed %d: saving has changed the arrays of\n%s", seed, made)
		}
		for _, count := range []int{devices, 1 + r.IntN(7)} {
			useDevices(t, count)
			_, run := quietSession(t)
			notes := run("%restore state")
			compare := func(cell, want string) {
				got, wanted := strings.Split(run(cell), "\n"), strings.Split(want, "\n")
				for i := range min(len(got), len(wanted)) {
					if got[i] != wanted[i] {
						t.Fatalf("seed %d, from %d devices to %d: line %d of %s\nis %s, want %s\n%s%s", seed, devices, count, i, cell, got[i], wanted[i], notes, made)
					}
				}
			}
			if compare(values, wantValues); count == devices {
				compare(places, wantPlaces)
			}
			compare(writes, wantWrites)
		}
	}
}

package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// exchanges prints a line, and then moves an array among all ranks for ever.
const exchanges = `a := xp.Arange(1 << 20).Reshape(1024, 1024); for i := 0; ; i++ { ` +
	`a = a.Reshard(xp.Split(i % 2)); if i == 3 { xp.Sync(); fmt.Println() } }`

// family is the processes that descend from a command, which are known by a variable that they inherit.
type family string

func adopt(t *testing.T, cmd *exec.Cmd) family {
	f := family("XREPL_TEST_FAMILY=" + rand.Text())
	cmd.Env = append(cmd.Env, string(f), "XREPL_DEVICES=cpu")
	t.Cleanup(func() {
		for _, process := range f.with() {
			_ = syscall.Kill(process, syscall.SIGKILL)
		}
	})
	return f
}

// with returns the members that have any of these settings, or all without any.
func (f family) with(settings ...string) (found []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		text, _ := os.ReadFile(file)
		has := func(setting string) bool {
			return bytes.Contains(append([]byte{0}, text...), []byte("\x00"+setting+"\x00"))
		}
		chosen := len(settings) == 0
		for _, setting := range settings {
			chosen = chosen || has(setting)
		}
		if process, _ := strconv.Atoi(filepath.Base(filepath.Dir(file))); chosen && has(string(f)) {
			found = append(found, process)
		}
	}
	return found
}

func (f family) rank(t *testing.T, rank int) int {
	t.Helper()
	found := f.with(fmt.Sprint("OMPI_COMM_WORLD_RANK=", rank), fmt.Sprint("PMI_RANK=", rank))
	if len(found) != 1 {
		t.Fatalf("rank %d is the processes %v", rank, found)
	}
	return found[0]
}

// kills returns the start of the message that should follow.
func (f family) kills(t *testing.T, rank int) string {
	t.Helper()
	process := f.rank(t, rank)
	if err := syscall.Kill(process, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("rank %d (process %d on ", rank, process)
}

func (f family) diesOut(t *testing.T) {
	t.Helper()
	for began := time.Now(); f.with() != nil; time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > deadline/4 {
			t.Fatalf("the processes %v live on", f.with())
		}
	}
}

func TestMPIRankThatDiesIsNamedAndTheScriptExits1(t *testing.T) {
	for victim, code := range []string{"fmt.Println(); time.Sleep(time.Hour)", exchanges} {
		cmd := prepare(t, "xrepl", mpiFlag(t, 3), "-e", code)
		f := adopt(t, cmd)
		_, stderr := startPiped(t, cmd)
		want := f.kills(t, 2*victim)
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), want) {
			t.Errorf("got %v, want exit status 1 and %q in\n%s", err, want, stderr)
		}
		f.diesOut(t)
	}
}

func TestMPIRankThatDiesEndsABatchJob(t *testing.T) {
	cmd := asBatch(t, 2, "-e", exchanges)
	f := adopt(t, cmd)
	_, stderr := startPiped(t, cmd)
	want := f.kills(t, 1)
	if err := cmd.Wait(); err == nil || !strings.Contains(stderr.String(), want) {
		t.Errorf("got %v, want a failure and %q in\n%s", err, want, stderr)
	}
	f.diesOut(t)
}

func TestMPIJobDiesWithItsController(t *testing.T) {
	cmd := prepare(t, "xrepl", mpiFlag(t, 2), "-e", exchanges)
	f := adopt(t, cmd)
	startPiped(t, cmd)
	var own, ranks unix.CPUSet
	if unix.SchedGetaffinity(0, &own) != nil || unix.SchedGetaffinity(f.rank(t, 1), &ranks) != nil || own != ranks {
		t.Errorf("a rank is pinned to %d of %d cores", ranks.Count(), own.Count())
	}
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	f.diesOut(t)
}

func TestALauncherScriptThatWaitsInAQueueDiesWithItsController(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		cmd := prepare(t, "xrepl", "--mpi", `sh -c "QUEUED=1 sleep 1000; true"`, "-e", "xp.Arange(3)")
		f := adopt(t, cmd)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for began := time.Now(); f.with("QUEUED=1") == nil; time.Sleep(20 * time.Millisecond) {
			if time.Since(began) > deadline/4 {
				t.Fatal("the launcher has not started")
			}
		}
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		f.diesOut(t)
		_ = cmd.Wait()
	}
}

func TestMPIPromptSurvivesCtrlCAndARanksDeath(t *testing.T) {
	cmd := prepare(t, "xrepl", mpiFlag(t, 2))
	f := adopt(t, cmd)
	u := sitDown(t, cmd)
	u.finds("cpu:2 (2 MPI ranks on ")
	u.sees("In [1]: ‸")
	u.types(`b := xp.Arange(9); n := 7;` + "\r")
	u.sees("In [2]: ‸")
	u.types(`fmt.Println("go", n); for { b.Sum().Int() }` + "\r")
	u.finds("go 7")
	u.types(ctrlC, "In [3]: ‸")
	u.runs("b.Sum().Int()", 4, "Out[3]: 36")

	u.finds(f.kills(t, 1))
	u.types("b.Max().Int()\r")
	u.finds("In[4]:1: ")
	u.sees("In [5]: ‸")
	u.runs("n", 6, "Out[5]: 7")
	u.types(ctrlD)
	u.endsWith(statusError)
	f.diesOut(t)

	u = atPrompt(t, "XDG_STATE_HOME="+cmd.Dir)
	u.types(up+up, "In [1]: b.Max().Int()‸")
	u.types(ctrlC)
	u.leaves()
}

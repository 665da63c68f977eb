package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// piped returns a command that runs cells in a folder.
func piped(t *testing.T, folder, cells, program string, args ...string) *exec.Cmd {
	cmd := prepare(t, program, args...)
	cmd.Dir, cmd.Stdin = folder, strings.NewReader("%status off\n"+cells)
	return cmd
}

func filesIn(folder string) []string {
	paths, _ := filepath.Glob(filepath.Join(folder, "*"))
	return paths
}

func TestAFullDiskLosesNeitherTheCheckpointNorTheArrays(t *testing.T) {
	folder := t.TempDir()
	got := finish(t, piped(t, folder, `a := xp.Arange(4)
%checkpoint state
a = xp.Arange(1 << 20)
%checkpoint state
fmt.Println(a.Max())
%restore state
fmt.Println(a)
`, "sh", "-c", "ulimit -f 1000 && exec xrepl"))
	findInOrder(t, got.stderr, []string{"cannot write state: file too large"})
	findInOrder(t, got.stdout, []string{"^1048575$", `^\[0 1 2 3\]$`})
	if files := filesIn(folder); len(files) != 1 {
		t.Errorf("the folder has %v", files)
	}
}

func TestAKillLosesNoCheckpointAndItsLeftoverIsRemoved(t *testing.T) {
	folder := t.TempDir()
	finish(t, piped(t, folder, "a := xp.Arange(4)\n%checkpoint state", "xrepl"))
	cmd := piped(t, folder, "a := xp.Zeros(1 << 25)\n%checkpoint state", "xrepl")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); time.Since(start) < deadline; time.Sleep(time.Millisecond) {
		if info, err := os.Stat(filesIn(folder)[0]); err == nil && info.Size() > 1<<20 {
			break
		}
	}
	_, _ = cmd.Process.Kill(), cmd.Wait()
	left := filesIn(folder)
	got := finish(t, piped(t, folder, "%restore state\nfmt.Println(a)\n%checkpoint state", "xrepl"))
	findInOrder(t, got.stdout, []string{`^\[0 1 2 3\]$`, "^saved"})
	if files := filesIn(folder); len(left) != 2 || len(files) != 1 {
		t.Errorf("the kill left %v, and the next checkpoint %v", left, files)
	}
}

func TestDryDevicesRefuseCheckpoints(t *testing.T) {
	folder := t.TempDir()
	finish(t, piped(t, folder, "a := xp.Arange(4)\n%checkpoint state", "xrepl"))
	got := finish(t, piped(t, folder, "%restore state\nn := 1\n%checkpoint state", "xrepl", "--devices=dry:2"))
	findInOrder(t, got.stderr, []string{"cannot restore state: dry devices hold no values", "cannot write state: dry devices hold no values"})
}

func TestMPISavesAndRestoresCheckpoints(t *testing.T) {
	got := finish(t, piped(t, t.TempDir(), `a := xp.Arange(6).Reshape(2, 3).Reshard(xp.Split(1)); row, sum := a[1], a.Sum()
%checkpoint state
%reset
%restore state
row[0] = 9; fmt.Println(a.Ints(), a.Layout(), sum.Mode(), sum.Block(1), sum)
`, "xrepl", mpiFlag(t, 2), "--devices=cpu"))
	findInOrder(t, got.stdout, []string{`^\[0 1 2 9 4 5\] split\(1\) sum 7 15$`})
}

package main

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func scriptPath(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("..", "..", "scripts", name))
	if err != nil || !exists(path) {
		t.Fatalf("no script %s: %v", name, err)
	}
	return path
}

func scripts(t *testing.T, pattern string) []string {
	paths, _ := filepath.Glob("../../scripts/" + pattern)
	if len(paths) == 0 {
		t.Fatalf("no script matches %s", pattern)
	}
	return paths
}

// compile builds a script as "go run" does, and returns the program.
func compile(t *testing.T, script string) string {
	binary := filepath.Join(t.TempDir(), "script")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	build := prepare(t, "go", "build", "-ldflags=-s -w", "-o", binary, script)
	build.Dir, build.Env = "", nil
	if got := finish(t, build); got.status != 0 {
		t.Fatal(got.stderr)
	}
	return binary
}

// Each script checks its own result, and ends with a line that starts with "ok: ".
func TestScriptsPassInterpretedAndCompiled(t *testing.T) {
	for _, path := range scripts(t, "*.go") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			script := scriptPath(t, filepath.Base(path))
			for _, words := range [][]string{{"xrepl", "run", script}, {compile(t, script)}} {
				for _, devices := range []string{"cpu:1", "cpu:3", "cpu:4"} {
					cmd := prepare(t, words[0], words[1:]...)
					cmd.Env = append(cmd.Env, "XREPL_DEVICES="+devices)
					if got := finish(t, cmd); got.status != 0 || got.stderr != "" || !strings.Contains(got.stdout, "\nok: ") {
						t.Errorf("%s on %s: exit status %d\n%s%s", words[0], devices, got.status, got.stdout, got.stderr)
					}
				}
			}
		})
	}
}

// These are cells in array notation, which only xrepl runs.
func TestProgramsCheckTheirResultsAndSayWhatMoved(t *testing.T) {
	for _, path := range scripts(t, "*.xrepl") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for _, count := range []string{":1", ":3", ":4"} {
				devices := cmp.Or(os.Getenv("XREPL_TEST_DEVICES"), "cpu") + count
				got := finish(t, prepare(t, "xrepl", "run", "--devices", devices, scriptPath(t, filepath.Base(path))))
				if got.status != 0 || got.stderr != "" {
					t.Errorf("on %s: exit status %d\n%s%s", devices, got.status, got.stdout, got.stderr)
				}
				findInOrder(t, got.stdout, []string{"moved ", "\nok: "})
			}
		})
	}
}

func TestAllToAllVScriptFollowsItsFlags(t *testing.T) {
	script := scriptPath(t, "alltoallv.go")
	for flags, want := range map[string]outcome{
		"-ngpus 2 -m 3": {stdout: `recv: int32\[6\].*\n.*\n.*cpu:0 +0:3 .*\n.*cpu:1 +3:6 .*\n\n`},
		"-ngpus 5":      {stderr: "-ngpus is 5, but must be from 1 to 4", status: 2},
		"-ngpus 0":      {stderr: "-ngpus is 0", status: 2},
		"-m -1":         {stderr: "-m is -1", status: 2},
		"-m five":       {stderr: `invalid value "five" for flag -m`, status: 2},
		"3":             {stderr: `unexpected argument "3"`, status: 2},
	} {
		got := finish(t, prepare(t, "xrepl", append([]string{script}, strings.Fields(flags)...)...))
		if got.status != want.status {
			t.Errorf("%s: exit status %d, want %d\n%s", flags, got.status, want.status, got.stderr)
		}
		findInOrder(t, got.stdout, []string{want.stdout})
		findInOrder(t, got.stderr, []string{want.stderr})
	}
}

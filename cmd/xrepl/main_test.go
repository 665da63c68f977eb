package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// deadline turns a hang into a failure.
const deadline = 2 * time.Minute

// qemu is the emulator's command line, if these tests were built for another architecture.
var qemu = os.Getenv("XREPL_TEST_EMULATOR")

// TestMain puts this test binary on the PATH as xrepl, where it runs main.
func TestMain(m *testing.M) { testscript.Main(suite{m}, map[string]func(){"xrepl": main}) }

type suite struct{ *testing.M }

// Run first hides an xrepl that the system cannot start behind a script that gives it to the emulator.
func (s suite) Run() int {
	if qemu != "" {
		folder := filepath.SplitList(os.Getenv("PATH"))[0] // which testscript has made, and removes
		script, binary := filepath.Join(folder, "xrepl"), filepath.Join(folder, "foreign")
		text := fmt.Sprintf("#!/bin/sh\nexec %s -0 xrepl %q \"$@\"\n", qemu, binary)
		if err := errors.Join(os.Rename(script, binary), os.WriteFile(script, []byte(text), 0o700)); err != nil {
			log.Fatal(err)
		}
	}
	return s.M.Run()
}

// skipIfEmulated is for a test that needs xrepl's own file to be started: as the lessons' judge, or as Jupyter's kernel.
func skipIfEmulated(t *testing.T) {
	if qemu != "" {
		t.Skip("xrepl would start itself again, which only the emulator can do")
	}
}

// environment shields a run from the user's settings and history.
func environment(folder string) []string {
	return []string{
		"XREPL_DEVICES=cpu:4", "XREPL_DEVICE_MEMORY=", "XREPL_TOPOLOGY=", "NO_COLOR=", "TERM=xterm",
		"XDG_STATE_HOME=" + folder, "XDG_CONFIG_HOME=" + folder, "GORACE=atexit_sleep_ms=0",
	}
}

// prepare returns a command that will run in an empty folder.
func prepare(t *testing.T, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), deadline)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), environment(cmd.Dir)...)
	return cmd
}

type outcome struct {
	stdout, stderr string
	status         int
}

func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func TestCommandLine(t *testing.T) { runTranscripts(t, "testdata/transcripts", nil) }

func TestFilesFromEachReleaseOpenWhole(t *testing.T) {
	const folder = "testdata/released"
	runTranscripts(t, folder, os.DirFS(folder))
}

// runTranscripts runs those in a folder, each among a copy of the files, if there are any. Their command
// "exits N PROGRAM ARGS" checks an exit status.
func runTranscripts(t *testing.T, folder string, files fs.FS) {
	transcripts, _ := filepath.Glob(folder + "/*.txtar") // testscript fails if there is none
	testscript.Run(t, testscript.Params{
		Files:               transcripts,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for _, setting := range environment(env.WorkDir) {
				name, value, _ := strings.Cut(setting, "=")
				env.Setenv(name, value)
			}
			if files == nil {
				return nil
			}
			return os.CopyFS(env.WorkDir, files)
		},
		Condition: func(name string) (bool, error) {
			if name != "emulated" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return qemu != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				err := ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
		},
	})
}

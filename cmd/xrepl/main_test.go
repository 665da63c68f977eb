package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io/fs"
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

var allLimits = flag.Bool("limits", false, "try the limits of docs/limits.md that take long too")

// TestMain puts this test binary on the PATH as xrepl, where it runs main.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"xrepl": main}) }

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

//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// startPiped starts xrepl, and waits for its first line of output.
func startPiped(t *testing.T, cmd *exec.Cmd) (stdout io.Closer, stderr *strings.Builder) {
	stderr = new(strings.Builder)
	cmd.Stderr = stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = bufio.NewReader(out).ReadString('\n')
	}
	if err != nil {
		t.Fatal(err)
	}
	return out, stderr
}

func TestCtrlCEndsCodeThatLoopsOrWaits(t *testing.T) {
	for _, code := range []string{"for {}", "time.Sleep(time.Hour)"} {
		code = "fmt.Println(); " + code
		piped := prepare(t, "xrepl")
		piped.Stdin = strings.NewReader(code + "\n" + code)
		for _, cmd := range []*exec.Cmd{prepare(t, "xrepl", "-e", code), piped} {
			_, stderr := startPiped(t, cmd)
			if err := cmd.Process.Signal(os.Interrupt); err != nil {
				t.Fatal(err)
			}
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
				t.Errorf("%s: got %v, want exit status 130\n%s", code, err, stderr)
			}
		}
	}
}

func TestAClosedOutputPipeEndsQuietly(t *testing.T) {
	cmd := prepare(t, "xrepl", "-e", "for { fmt.Println(1) }")
	stdout, stderr := startPiped(t, cmd)
	stdout.Close()
	if err := cmd.Wait(); err == nil || !strings.Contains(err.Error(), "broken pipe") || stderr.Len() > 0 {
		t.Errorf("got %v, and on standard error %q", err, stderr)
	}
}

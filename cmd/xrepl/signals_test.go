//go:build unix

package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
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
	for _, command := range []string{
		"xrepl -e 'for { fmt.Println(1) }'",
		"echo 'for { os.Stdout.WriteString(`1`) }' >loop.go; xrepl run loop.go",
		"echo 'package main; import \"fmt\"; func main() { go func() { for { fmt.Println() } }(); select {} }' >loop.go; xrepl loop.go",
		"xrepl -e 'xp.Spawn(func(*xp.Task) { for { fmt.Println() } });'",
		"yes 'xp.Arange(8)' 2>/dev/null | xrepl",
		"xrepl demo", "xrepl help", "xrepl doctor", "xrepl learn 1",
	} {
		reader, writer, err := os.Pipe()
		if err != nil || reader.Close() != nil {
			t.Fatal(err)
		}
		var stderr strings.Builder
		cmd := prepare(t, "sh", "-c", command+"; exit $?")
		cmd.Stdout, cmd.Stderr = writer, &stderr
		if err := errors.Join(cmd.Run(), writer.Close()); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGPIPE) || stderr.Len() > 0 {
			t.Errorf("%s: got %v, and on standard error %q", command, err, &stderr)
		}
	}
}

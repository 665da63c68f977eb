//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

const (
	ctrlC     = "\x03"
	ctrlD     = "\x04"
	ctrlSpace = "\x00"
	up        = "\x1b[A"
	tmuxHome  = "\x1b[1~"
	deleteKey = "\x1b[3~"
)

// screen is xrepl on a pseudo-terminal.
type screen struct {
	t      *testing.T
	cmd    *exec.Cmd
	tty    *os.File
	unread string
}

func startOnTerminal(t *testing.T, env []string, args ...string) *screen {
	cmd := prepare(t, "xrepl", args...)
	cmd.Env = append(cmd.Env, env...)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tty.Close() })
	return &screen{t: t, cmd: cmd, tty: tty}
}

// await reads up to the end of each pattern in turn, and returns what it read.
func (s *screen) await(patterns ...string) (read string) {
	s.t.Helper()
	for _, pattern := range patterns {
		wanted, buffer := regexp.MustCompile(pattern), make([]byte, 4096)
		for !wanted.MatchString(s.unread) {
			n, err := s.tty.Read(buffer)
			if err != nil {
				s.t.Fatalf("no /%s/ in %q: %v", pattern, s.unread, err)
			}
			s.unread += string(buffer[:n])
		}
		end := wanted.FindStringIndex(s.unread)[1]
		read, s.unread = read+s.unread[:end], s.unread[end:]
	}
	return read
}

// press types keys, and awaits the patterns.
func (s *screen) press(keys string, patterns ...string) string {
	s.t.Helper()
	if _, err := s.tty.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
	return s.await(patterns...)
}

func (s *screen) endsWith(status int) {
	s.t.Helper()
	rest, _ := io.ReadAll(s.tty) // a closed terminal ends with an error
	if err := s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != status {
		s.t.Errorf("got %v, want exit status %d: %q", err, status, rest)
	}
}

var noColor = []string{"NO_COLOR=1"}

func TestPromptRunsCellsAndSurvivesErrors(t *testing.T) {
	s := startOnTerminal(t, noColor)
	seen := s.await(`xrepl on cpu:4 \(as asked\)`, `In \[1\]: `)
	seen += s.press("a := xp.Arange(\r", `   \.\.\.: `)
	seen += s.press("20)\r", `cpu:3 +15:20`, `In \[2\]: `)
	seen += s.press("nonsense\r", `undefined`, `In \[3\]: `)
	seen += s.press("a.Sum().Int()\r", `Out\[3\]: 190`, `In \[4\]: `)
	s.press(ctrlD)
	s.endsWith(0)
	if regexp.MustCompile("\x1b\\[[0-9;]*m").MatchString(seen) {
		t.Errorf("colour despite NO_COLOR: %q", seen)
	}
}

func TestTablesAreColoredAndFollowTheWidth(t *testing.T) {
	s := startOnTerminal(t, nil)
	s.await(`In \[1\]:`)
	s.press("a := xp.Arange(400)\r", "\x1b\\[36mcpu:0", ` +\[0 1 2 3 \.\.\. 96 97 98 99\]`, `In \[2\]:`)
	if err := pty.Setsize(s.tty, &pty.Winsize{Rows: 50, Cols: 72}); err != nil {
		t.Fatal(err)
	}
	s.press("a\r", `\[0 1 2 \.\.\. 97 98 99\]`, `In \[3\]:`)
	s.press(ctrlD)
	s.endsWith(0)
}

func TestCtrlCClearsTheInputOrStopsTheCell(t *testing.T) {
	s := startOnTerminal(t, noColor)
	s.await(`In \[1\]: `)
	s.press("keep := 41\r", `In \[2\]: `)
	s.press("if true {\r", `\.\.\.: `)
	s.press(ctrlC, `In \[2\]: `)
	s.press(`fmt.Println("spin" + "ning"); for {}`+"\r", "spinning")
	s.press(ctrlC, "interrupted", `In \[3\]: `)
	s.press("keep + 1\r", `Out\[3\]: 42`, `In \[4\]: `)
	s.press(ctrlD)
	s.endsWith(0)
}

func TestOnlyCtrlDLeaves(t *testing.T) {
	s := startOnTerminal(t, noColor)
	s.await(`In \[1\]: `)
	s.press(deleteKey+ctrlSpace+"912"+tmuxHome+deleteKey+"\r", `Out\[1\]: 12`, `In \[2\]: `)
	s.press(ctrlD)
	s.endsWith(0)
}

func TestHistoryRecallsWholeCellsInALaterPrompt(t *testing.T) {
	env := []string{"NO_COLOR=1", "XDG_STATE_HOME=" + t.TempDir()}
	s := startOnTerminal(t, env)
	s.await(`In \[1\]: `)
	s.press("len(`a\r", `\.\.\.: `)
	s.press("b`)\r", `Out\[1\]: 3`, `In \[2\]: `)
	s.press(ctrlD)
	s.endsWith(0)

	s = startOnTerminal(t, env)
	s.await(`In \[1\]: `)
	s.press(up, "len\\(`a↵b`\\)")
	s.press(" +\r", `\.\.\.: `)
	s.press("4\r", `Out\[1\]: 7`, `In \[2\]: `)
	s.press(up+"\r", `Out\[2\]: 7`, `In \[3\]: `)
	s.press(ctrlD)
	s.endsWith(0)
}

func TestDemoWaitsForEnterOnATerminal(t *testing.T) {
	s := startOnTerminal(t, noColor, "demo")
	s.await("Create", "Enter goes on")
	s.press("\r", "Slice", "Enter goes on")
	s.press(ctrlC)
	s.endsWith(130)
}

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

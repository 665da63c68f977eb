package interp_test

import (
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestAGoroutinesPanicStopsAScript(t *testing.T) {
	for _, wait := range []string{"time.Sleep(time.Hour)", "<-done"} {
		for range 20 {
			got := runScript(t, "done := make(chan int)\ngo func() { panic(`bad`); done <- 1 }()\n"+wait+"\nprintln(`after`)")
			if want := "error: script.go:2: panic: bad\n"; got != want {
				t.Fatalf("%s: got %q, want %q", wait, got, want)
			}
		}
	}
}

// A gate is a stream whose reads and writes wait for the test.
type gate chan string

func (g gate) Read(p []byte) (int, error) { return copy(p, <-g), nil }

func (g gate) Write(p []byte) (int, error) {
	g <- string(p)
	return len(p), nil
}

func TestAPanicBetweenCellsIsReportedAndHangsNoCell(t *testing.T) {
	in, out := make(gate), make(gate)
	s := interp.NewSession(interp.Options{Stdin: in, Stderr: out})
	execute(t, s, "done := make(chan int); go func() { fmt.Scanln(); panic(`bad`); done <- 1 }()")
	if s.GoroutineFailed() {
		t.Error("a failure before the panic")
	}
	in <- "\n"
	if got := <-out; got != "In[1]:1: panic: bad\n" || !s.GoroutineFailed() {
		t.Errorf("printed %q; failed: %v", got, s.GoroutineFailed())
	}
	if err := s.Execute("<-done"); err == nil || !strings.Contains(err.Error(), "deadlock") {
		t.Errorf("got %v", err)
	}
}

package interp_test

import (
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestFatalErrorsEndAScriptAndNotTheProcess(t *testing.T) {
	const asleep = "error: fatal error: all goroutines are asleep - deadlock!\n"
	for statements, want := range map[string]string{
		"select {}": asleep,
		"c := make(chan int); go func() { c <- 1 }(); for x := range c { print(x) }":               "1" + asleep,
		"var m sync.Mutex; m.Lock(); defer print(1); m.Lock()":                                     asleep,
		"var g sync.WaitGroup; g.Go(func() { <-make(chan int) }); g.Wait()":                        asleep,
		"c := sync.NewCond(new(sync.Mutex)); c.L.Lock(); c.Wait()":                                 asleep,
		"c := make(chan int); go func() { time.Sleep(12e7); c <- 1 }(); print(<-c)":                "1",
		"<-time.After(12e7); print(1)":                                                             "1",
		"go func() { time.Sleep(1e7); print(1) }(); func() { defer print(0); runtime.Goexit() }()": "01error: fatal error: no goroutines (main called runtime.Goexit) - deadlock!\n",
		"var m sync.Mutex; defer func() { recover() }(); m.Unlock()":                               "error: script.go:1: panic: sync: unlock of unlocked mutex\n",
		"var m sync.RWMutex; m.RLock(); m.Unlock()":                                                "error: script.go:1: panic: sync: Unlock of unlocked RWMutex\n",
		"var m sync.RWMutex; m.RUnlock()":                                                          "error: script.go:1: panic: sync: RUnlock of unlocked RWMutex\n",
		"n := 1 << 42; _ = make([]byte, n)":                                                        "error: script.go:1: panic: runtime error: makeslice: len out of range\n",
		"println(1.5, float32(0.1), 1e21, 2i, time.Second, []int(nil), (*int)(nil), 'a')":          "1.5 0.1 1e+21 (0+2i) 1000000000 [0/0]0x0 0x0 97\n",

		`m := map[int]int{}; var g sync.WaitGroup
		for k := range 4 { g.Go(func() { for i := range 20000 { m[i*4+k] = i; delete(m, i*4+k-4) } }) }
		g.Wait(); print(len(m))`: "4",
	} {
		if got := runScript(t, statements); got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", strings.TrimSpace(statements), got, want)
		}
	}
}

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

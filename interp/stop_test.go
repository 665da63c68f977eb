package interp_test

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/interp"
)

// A stopper interrupts its session shortly after a cell prints "ready".
type stopper struct {
	*interp.Session
	keyboard    *os.File
	interrupted chan time.Time
}

func newStopper(t testing.TB) *stopper {
	t.Helper()
	stdin, keyboard, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = stdin.Close(), keyboard.Close() })
	s := &stopper{keyboard: keyboard, interrupted: make(chan time.Time, 1)}
	s.Session = interp.NewSession(interp.Options{Stdin: stdin, Stdout: s})
	execute(t, s.Session, `keep := 41; var held sync.Mutex; var shared sync.RWMutex; var group sync.WaitGroup
		held.Lock(); shared.Lock(); group.Add(1); cond := sync.NewCond(new(sync.Mutex)); unwound := new(atomic.Int64)`)
	return s
}

func (s *stopper) Write(p []byte) (int, error) {
	if string(p) == "ready" {
		time.AfterFunc(5*time.Millisecond, func() {
			s.interrupted <- time.Now()
			s.Interrupt()
		})
	}
	return len(p), nil
}

// stop runs statements that never end, and returns the time from the interrupt to the cell's end.
func (s *stopper) stop(t testing.TB, endless string) time.Duration {
	t.Helper()
	err := s.Execute(`keep := 0; defer func() { unwound.Add(1) }(); fmt.Print("ready"); ` + endless)
	if !errors.Is(err, interp.ErrInterrupted) {
		t.Fatalf("%s: got %v", endless, err)
	}
	return time.Since(<-s.interrupted)
}

var endless = []struct{ name, statements string }{
	{"loop", "for {}"},
	{"arrays", "for a := xp.Ones(16); ; { a = a.Add(1).Eval() }"},
	{"callbacks", "sort.Slice(make([]int, 1<<22), func(i, j int) bool { time.Sleep(0); return i%7 < j%5 })"},
	{"receive", "<-make(chan int)"},
	{"send", "make(chan int) <- 1"},
	{"select", "select { case <-make(chan int): case <-time.After(time.Hour): }"},
	{"sleep", "time.Sleep(time.Hour)"},
	{"mutex", "held.Lock()"},
	{"locker", "var l sync.Locker = &held; l.Lock()"},
	{"reader", "shared.RLock()"},
	{"writer", "shared.Lock()"},
	{"group", "group.Wait()"},
	{"cond", "cond.L.Lock(); defer cond.L.Unlock(); for { cond.Wait() }"},
	{"scan", "var word string; fmt.Scan(&word)"},
	{"lines", "bufio.NewScanner(os.Stdin).Scan()"},
	{"read", "os.Stdin.Read(make([]byte, 9))"},
}

func TestAnInterruptedWaitUnwindsAndTakesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a read from a pipe cannot be stopped there")
	}
	s := newStopper(t)
	for n, cell := range endless {
		s.stop(t, cell.statements)
		execute(t, s.Session, fmt.Sprintf("for unwound.Load() <= %d { time.Sleep(time.Millisecond) }", n))
	}
	fmt.Fprintln(s.keyboard, "next")
	execute(t, s.Session, `held.Unlock(); held.Lock(); shared.Unlock(); shared.Lock(); group.Done(); group.Wait(); cond.L.Lock()
		var word string; fmt.Scan(&word)
		if keep != 41 || word != "next" { panic(fmt.Sprint(keep, word)) }`)
}

func BenchmarkInterrupt(b *testing.B) {
	for _, cell := range endless {
		b.Run(cell.name, func(b *testing.B) {
			s, longest := newStopper(b), time.Duration(0)
			for b.Loop() {
				longest = max(longest, s.stop(b, cell.statements))
			}
			b.ReportMetric(longest.Seconds()*1e3, "ms-at-worst")
		})
	}
}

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

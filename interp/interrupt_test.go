package interp_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/interp"
)

// A stopper is a session that interrupts itself some time after a cell prints "ready".
type stopper struct {
	*interp.Session
	delay       time.Duration
	keyboard    *os.File // the other end of its standard input
	interrupted chan time.Time
}

// newStopper returns a stopper that has run some cells.
func newStopper(t testing.TB, cells ...string) *stopper {
	t.Helper()
	stdin, keyboard, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = stdin.Close(), keyboard.Close() })
	s := &stopper{keyboard: keyboard, interrupted: make(chan time.Time, 1)}
	s.Session = interp.NewSession(interp.Options{Stdin: stdin, Stdout: s})
	for _, cell := range cells {
		execute(t, s.Session, cell)
	}
	return s
}

func (s *stopper) Write(p []byte) (int, error) {
	if string(p) == "ready" {
		time.AfterFunc(s.delay, func() {
			at := time.Now()
			s.Interrupt()
			s.interrupted <- at
		})
	}
	return len(p), nil
}

// stop runs a cell that prints "ready" once and never ends. It returns the time from the interrupt to the cell's end.
func (s *stopper) stop(t testing.TB, cell string) time.Duration {
	t.Helper()
	if err := s.Execute(cell); !errors.Is(err, interp.ErrInterrupted) {
		t.Fatalf("%s, interrupted after %v: got %v", cell, s.delay, err)
	}
	return time.Since(<-s.interrupted)
}

func TestInterruptEndsACellAndKeepsTheNames(t *testing.T) {
	s := newStopper(t, "keep := 41; var held, released sync.Mutex; held.Lock()",
		"func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }")
	for _, endless := range []string{
		"for {}",
		"again: goto again",
		"fib(99)",
		"<-make(chan int)",
		"select {}",
		"time.Sleep(time.Hour)",
		"held.Lock()",
		"for { func() { defer func() { recover() }(); for {} }() }",
		"for a := xp.Ones(4); ; { a = a.Add(1).Eval() }",
		"for range func(yield func() bool) { for yield() {} } {}",
	} {
		s.stop(t, `keep := 0; fmt.Print("ready"); `+endless)
	}
	s.stop(t, `released.Lock(); defer func() { released.Unlock() }(); fmt.Print("ready"); for {}`)
	s.Interrupt() // between cells, where it must do nothing
	execute(t, s.Session, "if released.Lock(); keep != 41 { panic(keep) }")
}

func TestInterruptKeepsWhatALoopHasAssigned(t *testing.T) {
	s := newStopper(t, "done := 0")
	s.stop(t, `done = 7; fmt.Print("ready"); for {}`)
	execute(t, s.Session, "if done != 7 { panic(done) }")
}

// A variable that is declared again with its type keeps its place, so earlier functions see each new value.
func TestAnInterruptTakesBackADeclarationInOldMemory(t *testing.T) {
	s := newStopper(t, "a := xp.Ones(1 << 18); func top() int { return a.Max().Int() }")
	for range 12 { // more than the devices hold, unless the old arrays are freed
		execute(t, s.Session, "a := xp.Ones(1 << 19)")
	}
	s.stop(t, `a := a + 1; fmt.Print("ready"); for {}`)
	execute(t, s.Session, "%timeit -n 1 -r 1 a := a + 1")
	execute(t, s.Session, "if top() != 1 { panic(top()) }")
}

func TestInterruptEndsMagics(t *testing.T) {
	needsShell(t)
	inTempDir(t)
	write(t, "cells.go", "fmt.Print(`ready`)\ntime.Sleep(time.Hour)\n")
	write(t, "program.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Print(`ready`); for {} }")
	s := newStopper(t)
	for _, cell := range []string{
		"!printf ready; sleep 1000; true", "%run cells.go", "%run program.go", "%time fmt.Print(`ready`); for {}",
		"fmt.Print(`ready`)\n%timeit -n 1000000000000 1",
	} {
		s.stop(t, cell)
		execute(t, s.Session, "1")
	}
}

// newWaiter returns a stopper with locks that are held, which gives a cell the time to begin its wait.
func newWaiter(t testing.TB) *stopper {
	s := newStopper(t, `keep := 41; var held sync.Mutex; var shared sync.RWMutex; var group sync.WaitGroup
		held.Lock(); shared.Lock(); group.Add(1); cond := sync.NewCond(new(sync.Mutex)); unwound := new(atomic.Int64)`)
	s.delay = 5 * time.Millisecond
	return s
}

// beforeEndless starts a waiter's cell, which goes on with one of the endless statements.
const beforeEndless = `keep := 0; defer func() { unwound.Add(1) }(); fmt.Print("ready"); `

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
	s := newWaiter(t)
	for n, cell := range endless {
		s.stop(t, beforeEndless+cell.statements)
		execute(t, s.Session, fmt.Sprintf("for unwound.Load() <= %d { time.Sleep(time.Millisecond) }", n))
	}
	fmt.Fprintln(s.keyboard, "next")
	execute(t, s.Session, `held.Unlock(); held.Lock(); shared.Unlock(); shared.Lock(); group.Done(); group.Wait(); cond.L.Lock()
		var word string; fmt.Scan(&word)
		if keep != 41 || word != "next" { panic(fmt.Sprint(keep, word)) }`)
}

var interrupts = flag.Int("interrupts", 60, "how often a mixed workload is interrupted")

func TestCtrlCLeavesEachArrayBeforeOrAfterAnOperation(t *testing.T) {
	workload, random := read(t, "testdata/workload.txt"), rand.New(rand.NewPCG(5, 6))
	inTempDir(t)
	s := newStopper(t, "%status off", workload, "for _, step := range steps { step(); verify() }")
	for range *interrupts {
		s.delay = time.Duration(random.Int64N(int64(100*time.Microsecond) << random.IntN(8)))
		cell := fmt.Sprintf(`fmt.Print("ready"); work(%d)`, random.IntN(1000))
		s.stop(t, cell)
		if err := s.Execute("verify()"); err != nil {
			t.Fatalf("%s, interrupted after %v: %v", cell, s.delay, err)
		}
	}
}

func BenchmarkInterrupt(b *testing.B) {
	for _, cell := range endless {
		b.Run(cell.name, func(b *testing.B) {
			s, longest := newWaiter(b), time.Duration(0)
			for b.Loop() {
				longest = max(longest, s.stop(b, beforeEndless+cell.statements))
			}
			b.ReportMetric(longest.Seconds()*1e3, "ms-at-worst")
		})
	}
}

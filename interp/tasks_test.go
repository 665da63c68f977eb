package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestAScriptWaitsForItsTasksAndReportsTheirFailures(t *testing.T) {
	const asleep = "fatal error: all goroutines are asleep - deadlock!\n"
	const program = "package main\nimport xp \"github.com/xrepl-go/xrepl/xarray\"\n"
	for statements, want := range map[string]string{
		"c := make(chan int)\nxp.Spawn(func(*xp.Task) { print(<-c) })\ndefer func() { c <- 1 }()": "1",
		"xp.Spawn(func(*xp.Task) { time.Sleep(12e7); print(1) }).Wait()":                          "1",
		"xp.Spawn(func(*xp.Task) {\npanic(`bad`)\n}, xp.Named(`x`))\nprint(1)":                    "1error: script.go:2: task \"x\" failed: panic: bad\n",
		"t := xp.Spawn(func(*xp.Task) { panic(`bad`) })\nprint(t.Wait() != nil)":                  "true",
		"xp.Spawn(func(*xp.Task) { defer print(1); runtime.Goexit() })":                           "1error: task 1 failed: it called runtime.Goexit\n",
		"xp.Spawn(func(*xp.Task) { select {} })":                                                  "error: " + asleep,
		"xp.Spawn(func(*xp.Task) { select {} }); xp.WaitAll(); print(1)":                          "error: " + asleep,
		"c := make(chan int); xp.Spawn(func(*xp.Task) { panic(1); c <- 1 }); <-c":                 "error: script.go:1: task 1 failed: panic: 1\n" + asleep,
		"xp.Spawn(func(*xp.Task) { for {} })\npanic(2)":                                           "error: script.go:2: panic: 2\n",
		"xp.Spawn(func(*xp.Task) { os.Exit(3) }).Wait(); print(1)":                                "error: exit status 3\n",
		"func f() { f() }\nxp.Spawn(func(*xp.Task) { f() })":                                      "error: script.go:1: panic: stack overflow: the recursion is too deep\n",

		program + "func main() { xp.Spawn(func(*xp.Task) { xp.Spawn(func(*xp.Task) { print(1) }) }) }": "1",
		program + "func main() { xp.Spawn(func(*xp.Task) { panic(1) }) }":                              "error: script.go:3: task 1 failed: panic: 1\n",

		"collective.Run(func(c *collective.Comm) { if c.Rank() == 0 { select {} }; c.Barrier() }); print(1)":                     "error: " + asleep,
		"print(collective.Run(func(c *collective.Comm) { if c.Rank() == 0 { time.Sleep(12e7) }; c.Barrier() }) == nil)":          "true",
		"id, _ := collective.NewCliqueID(); collective.Join(id, 2, 0, 0); print(1)":                                              "error: " + asleep,
		"err := collective.Run(func(c *collective.Comm) {\nif c.Rank() == 0 { panic(1) }; select {} }); print(err.Error()[:36])": "Run: rank 0 panicked: script.go:2: 1",
	} {
		t.Run("", func(t *testing.T) {
			if got := runScript(t, statements); got != want {
				t.Errorf("%s:\ngot  %q\nwant %q", strings.TrimSpace(statements), got, want)
			}
		})
	}
}

func TestAnInterruptEndsTasksAndRanksAndTheNextOnesWork(t *testing.T) {
	s := newWaiter(t)
	execute(t, s.Session, "a := xp.Zeros(2); never := func(*xp.Task) { unwound.Add(100) }")
	const blocker = `t := xp.Spawn(func(*xp.Task) { defer unwound.Add(1); fmt.Print("ready"); %s }, xp.InOut(a)); xp.Spawn(never, xp.In(a)); %s`
	const ranks = `collective.Run(func(c *collective.Comm) { if c.Rank() == 0 { %s }; c.Barrier() })`
	for n, cell := range []string{
		fmt.Sprintf(blocker, "for {}", "xp.Spawn(never, xp.After(t))"),
		fmt.Sprintf(blocker, "time.Sleep(time.Hour)", "t.Wait(); never(t)"),
		fmt.Sprintf(blocker, "select {}", "xp.WaitAll(); never(t)"),
		fmt.Sprintf(blocker, "for { a += 1 }", "for { t = xp.Spawn(never, xp.InOut(a)) }"),
		fmt.Sprintf(blocker, fmt.Sprintf(ranks, "for {}")+"; never(nil)", "_ = t"),
		fmt.Sprintf(ranks, `defer unwound.Add(1); fmt.Print("ready"); for {}`) + "; never(nil)",
		`defer unwound.Add(1); id, _ := collective.NewCliqueID(); fmt.Print("ready"); collective.Join(id, 2, 0, 0); never(nil)`,
	} {
		s.stop(t, cell)
		execute(t, s.Session, fmt.Sprintf(`for unwound.Load() <= %d { time.Sleep(time.Millisecond) }
			failed := errors.Join(xp.Spawn(func(*xp.Task) { a.Set(7) }, xp.InOut(a)).Wait(), collective.Run((*collective.Comm).Barrier))
			if failed != nil || a.At(0) != 7 || unwound.Load() >= 100 { panic(fmt.Sprint(failed, a, unwound.Load())) }`, n))
	}
	if s.GoroutineFailed() {
		t.Error("a goroutine has failed")
	}
}

func BenchmarkTasks(b *testing.B) {
	const tasks = 100_000
	for _, graph := range [][2]string{{"independent", ""}, {"chain", "xp.InOut(a)"}, {"readers", "xp.In(a)"}, {"slices", "xp.InOut(a[i:i+1])"}} {
		b.Run(graph[0], func(b *testing.B) {
			s := interp.NewSession(interp.Options{})
			execute(b, s, fmt.Sprintf("a := xp.Zeros(%d)", tasks))
			for b.Loop() {
				execute(b, s, fmt.Sprintf("for i := range %d { xp.Spawn(func(*xp.Task) { _ = i }, %s) }", tasks, graph[1]))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*tasks), "µs/task")
		})
	}
}

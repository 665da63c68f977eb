package interp_test

import (
	"errors"
	"log"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/xarray"
)

func TestMain(m *testing.M) {
	if err := engine.Configure("cpu:2", 8<<20); err != nil {
		log.Fatal(err)
	}
	os.Exit(m.Run())
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // for what pools hold
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// interrupter interrupts its session when a cell prints "ready".
type interrupter struct{ session *interp.Session }

func (i *interrupter) Write(p []byte) (int, error) {
	if string(p) == "ready" {
		go i.session.Interrupt()
	}
	return len(p), nil
}

func TestInterruptEndsACellAndKeepsTheNames(t *testing.T) {
	out := &interrupter{}
	s := interp.NewSession(interp.Options{Stdout: out})
	out.session = s
	execute(t, s, "keep := 41; var held, released sync.Mutex; held.Lock()")
	execute(t, s, "func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }")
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
		if err := s.Execute(`keep := 0; fmt.Print("ready"); ` + endless); !errors.Is(err, interp.ErrInterrupted) {
			t.Errorf("%s: got %v", endless, err)
		}
	}
	if err := s.Execute(`released.Lock(); defer func() { released.Unlock() }(); fmt.Print("ready"); for {}`); !errors.Is(err, interp.ErrInterrupted) {
		t.Errorf("got %v", err)
	}
	s.Interrupt()
	execute(t, s, "if released.Lock(); keep != 41 { panic(keep) }")
}

// Each array takes 1 MiB of a device's 8.
func TestDeadArraysAreFreed(t *testing.T) {
	const prelude = `package main
		import ("fmt"; "io"; xp "github.com/xrepl-go/xrepl/xarray")
		var _, _ = fmt.Sprint, io.Discard
		type box struct{ a *xp.Array }
		func fresh() *xp.Array { return xp.Ones(1 << 18).Eval() }
		func used() int64 { xp.Collect(); return xp.Memory(0).InUse }
		func main() { before := used(); `
	for _, statements := range []string{
		"fresh()",
		"a := fresh(); for range 20 { a = a.Add(1).Eval() }",
		"fmt.Fprint(io.Discard, fresh())",
		"v := []*xp.Array{fresh(), fresh()}; v[0].Add(v[1]).Eval()",
		"b := &box{fresh()}; b.a.Eval()",
		"m := map[string]box{}; m[\"a\"] = box{fresh()}; m[\"a\"].a.Eval()",
		"a := fresh(); func() { a.Eval() }()",
		"a := fresh(); if before < 0 { a.Eval() }",
		"a := fresh(); xp.Measure(func() { a = a.Add(1) })",
	} {
		if got := runScript(t, prelude+statements+"; fmt.Print(max(used()-before, 0) >> 20) }"); got != "0" {
			t.Errorf("%s: %s MiB are left", statements, got)
		}
	}
}

func TestOldBindingsAndOutputsMakeRoom(t *testing.T) {
	s := interp.NewSession(interp.Options{})
	execute(t, s, "a := xp.Ones(1 << 18)")
	for range 12 {
		execute(t, s, "a := a.Add(1)")
		execute(t, s, "a.Add(1)")
		if s.Execute(`b := a.Add(1).Eval(); panic("failed")`) == nil {
			t.Fatal("the cell did not fail")
		}
	}
	xarray.Collect()
	if used := xarray.Memory(0).InUse; used > 5<<20 {
		t.Errorf("%d bytes in use for a, _ and a quarter of the device", used)
	}
	execute(t, s, "if _.Max().Int() != 14 { panic(_) }")
}

func TestACellLeavesLittleBehind(t *testing.T) {
	const cells = 200
	s := interp.NewSession(interp.Options{})
	execute(t, s, "x := len(fmt.Sprint(0)); x") // which loads the packages
	before := liveBytes()
	for range cells {
		execute(t, s, "x := len(fmt.Sprint(x)); x")
	}
	if each := (liveBytes() - before) / cells; each > 2<<10 {
		t.Errorf("each cell left %d bytes", each)
	}
	runtime.KeepAlive(s)
}

func TestHelpListsMagicsThatRun(t *testing.T) {
	var out strings.Builder
	s := interp.NewSession(interp.Options{Stdout: &out})
	execute(t, s, "%help")
	help := out.String()
	for magic, shows := range map[string]string{"%devices": "cpu:1", "%memory": "8 MiB", "%who": "no names"} {
		out.Reset()
		execute(t, s, magic)
		if !strings.Contains(help, magic) || !strings.Contains(out.String(), shows) {
			t.Errorf("%s is not in the help, or lacks %q:\n%s", magic, shows, &out)
		}
	}
}

func TestIncomplete(t *testing.T) {
	for cell, want := range map[string]bool{
		"": false, "// {": false, "x := 1": false, "x++": false, "f(1);": false, `"{"`: false, "%who (": false,
		"%debug": false, "%debug f(": true, "%kernel func() {": true,
		"x :=": true, "a.": true, "if x {": true, "f(1,\n": true, "s := `a\n": true, "/* a": true, "1 + // more": true,
		"f(]": false, "}": false, `f("a)`: false, "for {\nf(\"a)": true,
	} {
		if got := interp.Incomplete(cell); got != want {
			t.Errorf("Incomplete(%q) = %v", cell, got)
		}
	}
}

func TestAnInterruptTakesBackADeclarationInOldMemory(t *testing.T) {
	out := &interrupter{}
	s := interp.NewSession(interp.Options{Stdout: out})
	out.session = s
	execute(t, s, "a := xp.Ones(1 << 18); func top() int { return a.Max().Int() }")
	for range 12 { // more than the devices hold, unless the old arrays are freed
		execute(t, s, "a := xp.Ones(1 << 19)")
	}
	if err := s.Execute(`a := a + 1; fmt.Print("ready"); for {}`); !errors.Is(err, interp.ErrInterrupted) {
		t.Fatalf("got %v", err)
	}
	execute(t, s, "%timeit -n 1 -r 1 a := a + 1")
	execute(t, s, "if top() != 1 { panic(top()) }")
}

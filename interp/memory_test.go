package interp_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/xarray"
)

// liveBytes returns the size of all that is reachable in Go's heap.
func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // for what pools hold
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestACellLeavesLittleBehind(t *testing.T) {
	const cells = 100
	for _, c := range []struct {
		cell  string
		bytes int64
	}{
		{"x := len(fmt.Sprint(x)); x", 2 << 10},
		{"func f(n int) { for range n {} }", 2 << 10},
		{"func g[T any](v T) []T { return []T{v} }", 2 << 10},
		{"func f(x float64) float64 { return x + step }; b := xp.Map(func(x float64) float64 { return f(x) }, a);", 4 << 10},
	} {
		s := interp.NewSession(interp.Options{})
		execute(t, s, "x, a, step := 0, xp.Ones(4), 1.0")
		execute(t, s, c.cell) // which loads the packages
		before := liveBytes()
		for range cells {
			execute(t, s, c.cell)
		}
		if each := (liveBytes() - before) / cells; each > c.bytes {
			t.Errorf("%s: each cell left %d bytes, want %d at most", c.cell, each, c.bytes)
		}
		runtime.KeepAlive(s)
	}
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

// A device has 8 MiB, and xp.Ones(n << 18) takes n of them.
func TestOutputsGoBeforeMemoryRunsOut(t *testing.T) {
	c := quietConsole(t, "xp.Ones(1 << 17)", "[]*xp.Array{xp.Ones(1 << 18).Eval()}", "xp.Ones(1 << 17) * 4", "func kept() int { return _.Max().Int() }",
		"xp.Ones(1 << 17) * 6", "a := xp.Ones(4)", "a", "9")
	c.expect("Out[2].Size() + len(Out[3]);", "")
	c.expect("big := xp.Ones(13 << 17).Eval(); fmt.Print(Out[6].Max(), kept(), _)", "6.0 4 9")
	c.expect("Out[2]", "error: In[12]:1:1: Out[2] has no value")
	c.expect("Out[3]", "error: In[13]:1:1: Out[3] has no value")
	c.expect("fmt.Print(Out[8], Out[9])", "[1. 1. 1. 1.] 9") // a still has that array
}

func TestResetFreesArrays(t *testing.T) {
	xarray.Collect()
	before := xarray.Memory(0).InUse
	c := newConsole(t, interp.Options{})
	c.prepare("a := xp.Ones(1 << 18)", "a + 1", "func f() *xp.Array { return a }", "held := []*xp.Array{a.Add(2).Eval()}", "%reset")
	if left := xarray.Memory(0).InUse - before; left > 0 {
		t.Errorf("%d bytes are left", left)
	}
	runtime.KeepAlive(c)
}

func TestAnArraySurvivesTheLackOfRoomForItsSuccessor(t *testing.T) {
	c := quietConsole(t, "big := xp.Ones(5 << 18)")
	for _, cell := range []string{"big = big + 1", "for range 3 { big = big * 2 }", "big = big.Add(1).Eval()"} {
		if got := c.run(cell); !strings.Contains(got, "out of memory") || strings.Contains(got, "stay") {
			t.Errorf("%s: got %q", cell, got)
		}
		c.expect("fmt.Print(big[7])", "1.0")
	}
}

// Each try that finds no room runs the collector a few times, so the collections count the tries.
func TestAPendingChainWithoutRoomIsTriedOnceForEachLink(t *testing.T) {
	const links = 3
	for _, link := range []string{"big = big + 1", "big = big[1:] + 1"} {
		onDevices(t, usualDevices, usualMemory)
		c := quietConsole(t, "%lazy on", "big := xp.Ones(5 << 18).Eval()", fmt.Sprintf("for range %d { %s }", links, link))
		for range 2 { // the second time, every link has been fused before
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			c.match("big.Eval()", "(?s)error: .*out of memory.*")
			runtime.ReadMemStats(&after)
			if collections := after.NumForcedGC - before.NumForcedGC; collections > 10*links {
				t.Errorf("%s: %d collections for %d links", link, collections, links)
			}
		}
	}
}

package interp_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/xarray"
)

// A device has 8 MiB, and xp.Ones(n << 18) takes n of them.
func TestOutputsGoBeforeMemoryRunsOut(t *testing.T) {
	c := newConsole(t, interp.Options{})
	c.run("%status off", "xp.Ones(1 << 17)", "[]*xp.Array{xp.Ones(1 << 18).Eval()}", "xp.Ones(1 << 17) * 4", "func kept() int { return _.Max().Int() }",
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
	c.run("a := xp.Ones(1 << 18)", "a + 1", "func f() *xp.Array { return a }", "held := []*xp.Array{a.Add(2).Eval()}", "%reset")
	if left := xarray.Memory(0).InUse - before; left > 0 {
		t.Errorf("%d bytes are left", left)
	}
	runtime.KeepAlive(c)
}

func TestInterruptKeepsWhatALoopHasAssigned(t *testing.T) {
	out := &interrupter{}
	out.session = interp.NewSession(interp.Options{Stdout: out})
	execute(t, out.session, "done := 0")
	if out.session.Execute(`done = 7; fmt.Print("ready"); for {}`) == nil {
		t.Fatal("the loop has ended")
	}
	execute(t, out.session, "if done != 7 { panic(done) }")
}

func TestAnArraySurvivesTheLackOfRoomForItsSuccessor(t *testing.T) {
	c := newConsole(t, interp.Options{})
	c.run("%status off", "big := xp.Ones(5 << 18)")
	for _, cell := range []string{"big = big + 1", "for range 3 { big = big * 2 }", "big = big.Add(1).Eval()"} {
		if got := c.run(cell); !strings.Contains(got, "out of memory") || strings.Contains(got, "stay") {
			t.Errorf("%s: got %q", cell, got)
		}
		c.expect("fmt.Print(big[7])", "1.0")
	}
}

func TestALongPendingChainWithoutRoomFailsAgainAtOnce(t *testing.T) {
	c := newConsole(t, interp.Options{})
	c.run("%status off", "%lazy on", "big := xp.Ones(5 << 18).Eval()", "for range 24 { big = big + 1 }")
	for range 2 {
		if got := c.run("big.Eval()"); !strings.Contains(got, "out of memory") {
			t.Errorf("got %q", got)
		}
	}
}

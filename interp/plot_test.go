package interp_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

func TestPicturesGoToTheFileThatIsNamed(t *testing.T) {
	inTempDir(t)
	c := newConsole(t, interp.Options{})
	c.prepare("a := xp.Arange(6);")
	c.expect("%plot -o a.PnG a", "saved the plot in a.PnG")
	c.expect("%plot -o 'my plot.SVG' a < 3 // some", "saved the plot in my plot.SVG")
	c.expect("%trace -o t.json for range 2 {\n\ta = a.Reshard(xp.Cyclic(0, 1))\n}", "saved the trace in t.json")
	if !strings.HasPrefix(read(t, "a.PnG"), "\x89PNG") || !strings.Contains(read(t, "my plot.SVG"), ">a &lt; 3: bool[6]") || !json.Valid([]byte(read(t, "t.json"))) {
		t.Error("a file is not what its name says")
	}
	old := read(t, "a.PnG")
	if c.expect("%plot -o a.PnG a[9]", "error: In[5]:1: Slice: index 9"); read(t, "a.PnG") != old {
		t.Error("a plot that failed has changed the file")
	}
	c.expect("%plot -o none/a.png a", "error: In[6]:1: cannot write none/a.png")
	c.expect("%trace -o none/t.json b := a + 1", "error: In[7]:1: the statement has run, but cannot write none/t.json")
	c.expect("b.Sum().Int()", "21")
}

func TestTheFileOfAnOptionIsNoCodeThatCouldGoOn(t *testing.T) {
	for cell, want := range map[string]bool{
		"%plot -o it's'(.png a": false, "%trace -o //t.json for {": true, `%plot -o "a {.svg" a`: false, "%steps f(": true, "%plot -o": false,
	} {
		if interp.Incomplete(cell) != want {
			t.Errorf("%q: incomplete is not %v", cell, want)
		}
	}
}

func TestAFrontEndGetsImages(t *testing.T) {
	var images []interp.Rich
	c := newConsole(t, interp.Options{Show: func(r interp.Rich) { images = append(images, r) }})
	c.prepare("%plot xp.Eye(3)", "%trace xp.Eye(3).Sum();")
	for i, title := range []string{"xp.Eye(3): float64[3 3]", "modelled, not measured"} {
		if r := images[i]; !strings.HasPrefix(r.Text, title) || !strings.Contains(r.SVG, title) || len(r.PNG) == 0 {
			t.Errorf("%s: got %q and %q", title, r.Text, r.SVG)
		}
	}
}

func TestSaveKeepsTheCodeUnderTraceAndSteps(t *testing.T) {
	inTempDir(t)
	c := newConsole(t, interp.Options{})
	c.prepare("%trace -o t.json a := xp.Arange(4)", "%plot a", "%steps b := a.Reshard(xp.Replicated())", "%save s.go", "%reset", "%run s.go")
	if c.expect("b.Ints()", "[0 1 2 3]"); strings.ContainsAny(strings.SplitN(read(t, "s.go"), "\n", 2)[1], "%-") {
		t.Errorf("the script is\n%s", read(t, "s.go"))
	}
}

func TestLongLoopsAreCutShort(t *testing.T) {
	c := newConsole(t, interp.Options{})
	c.prepare("a := xp.Arange(4);")
	c.expect("%steps for range 4200 { a.Reshard(xp.On(0)) }", "step 128 of 4200")
	c.expect("%steps for range 129 { a.Reshard(xp.On(0)) }", "only the first 128 steps are kept; %traffic adds up all 129")
	c.expect("%trace for range 17000 { a.Reshard(xp.Replicated()) }", "of 68000 kernels and transfers")
}

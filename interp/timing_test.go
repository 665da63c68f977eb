package interp_test

import (
	"testing"

	"github.com/xrepl-go/xrepl/interp"
	"github.com/xrepl-go/xrepl/xarray"
)

const aTime = `\d[.\d]* (ns|µs|ms|s)`

func TestTimeComputesWhatIsPendingAndKeepsTheNames(t *testing.T) {
	c := quietConsole(t, "a := xp.Ones(8)", "%lazy on")
	c.match("%time a*2 + 1;", "took "+aTime+", with 2 kernels.*\n")
	c.match("%time b := a + 1", "took "+aTime+", with 2 kernels.*\n")
	c.match("%time b.Blocks()[0].State", `Out\[6\]: Modified\ntook `+aTime+"\n")
	const loop = "%time for range 3 {\n\tfmt.Print(1)\n}"
	if !interp.Incomplete(loop[:len(loop)-1]) {
		t.Error("the loop ends before its brace")
	}
	c.match(loop, "111took "+aTime+"\n")
}

func TestTimeitBindsNothingAndKeepsNoArray(t *testing.T) {
	c := quietConsole(t, "n, runs := 0, []int{0}", "a := xp.Ones(1 << 18)")
	c.match("%timeit -n 5 -r 3 var fresh int; fresh++; n++; runs[0] += fresh", aTime+" a run: the median of 3 rounds of 5 runs, from "+aTime+" to "+aTime+"\n")
	c.expect("fmt.Print(n, runs)", "0 [16]")
	c.expect("fresh", "error: In[6]:1:1: undefined: fresh")
	c.match("%timeit -r 1 -n", aTime+" a run: the median of 1 round of .*\n")

	// Each result takes 1 MiB of a device's 8.
	stats := xarray.Measure(func() { c.match("%timeit -n 20 -r 1 a*2 + 1", aTime+".*\n") })
	if want := 21 * xarray.NumDevices(); stats.Kernels != want {
		t.Errorf("%d kernels ran, want %d", stats.Kernels, want)
	}
	c.expect("_", "error:")
}

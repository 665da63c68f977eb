package faulty_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/faulty"
	"github.com/xrepl-go/xrepl/interp"
)

// prompt returns a function that runs a cell, and checks that its output and its error match each pattern.
func prompt(t *testing.T) (run func(cell string, patterns ...string)) {
	t.Chdir(t.TempDir())
	var out strings.Builder
	s := interp.NewSession(interp.Options{Stdout: &out})
	return func(cell string, patterns ...string) {
		t.Helper()
		out.Reset()
		if err := s.Execute(cell); err != nil {
			fmt.Fprintln(&out, "error:", err)
		}
		t.Logf("%s\n%s", cell, &out)
		if patterns == nil {
			patterns = []string{"^$"}
		}
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).MatchString(out.String()) {
				t.Errorf("%s: want %q in:\n%s", cell, pattern, &out)
			}
		}
	}
}

func TestAfterADeviceIsLostTheArraysThatNeededItSaySoAndTheOthersCanBeSaved(t *testing.T) {
	r, run := install(t, device.Direct, roomy), prompt(t)
	run(`a := xp.Arange(6); onHost := xp.Arange(6).Fetch(xp.Host); onPeer := xp.Arange(6).Fetch(2); apart := xp.Arange(6, xp.On(0));`)
	run(`sums := a.Sum(); later := []*xp.Array{a.Add(1), apart.Add(1)};`)
	r.devices[1].Lose()
	run("xp.Sync()", `lost for good, with what lay only there: .pu:1; save the arrays that are left`)
	const lost = `has lost elements with a device that failed for good \(.pu:1: .*\); save the arrays that are left`
	for _, cell := range []string{"a.Ints()", "fmt.Println(a)", "a.Add(1)", "sums.Int()", "later[0].Ints()", `xp.Save("a.npy", a)`} {
		run(cell, lost)
	}
	run("a", `Modified +1 +\[0 1\]`, `.pu:1 .* Invalid +1 +lost`, lost)
	run("%who", `(?m)^a .*has lost elements$`, `(?m)^onHost .*B$`)
	run("fmt.Println(a[:2], onHost, onPeer, later[1])", `^\[0 1\] \[0 1 2 3 4 5\] \[0 1 2 3 4 5\] \[1 2 3 4 5 6\]\n$`)
	run(`if err := xp.SaveAll("left.npz", map[string]*xp.Array{"onHost": onHost, "onPeer": onPeer}); err != nil { panic(err) }`)
	run(`left, err := xp.LoadAll("left.npz", xp.On(2)); fmt.Println(left, err)`, `onHost:\[0 1 2 3 4 5\] onPeer:\[0 1 2 3 4 5\]\] <nil>`)
	run("onHost.Add(1)", `.pu:1 is lost for good .* go on with layouts on other devices`)
	run("xp.Sync(); onHost.Reshard(xp.Split(0).On(0, 2)).Add(1).Sum().Int()", `\]: 21\n`)
}

func TestAWriteInPlaceThatFailsLosesOnlyItsElementsOnThatDevice(t *testing.T) {
	r, run := install(t, device.Direct, roomy), prompt(t)
	run(`a := xp.Arange(9); a[1:5] = 7;`)
	r.Arm(4, faulty.AtOnce) // the second launch, after two compilations
	run(`a[1:5] = 8; xp.Sync();`, `(Set|Sync): .pu:1: .*; the devices work again, but the elements that were being written are lost`)
	run("fmt.Println(a[:3], a[5:])", `^\[0 8 8\] \[5 6 7 8\]\n$`)
	run("a.Sum()", `Sum: the array has lost elements to work that failed \(.pu:1: .*\); Set them, or make the array again`)
	run("a[3:5] = 9; fmt.Println(a);", `^\[0 8 8 9 9 5 6 7 8\]\n$`)
}

func TestAnArrayThatCannotBeComputedFailsToPrint(t *testing.T) {
	install(t, device.Direct, 1<<20)
	run := prompt(t)
	run(`a := xp.Ones(96<<10, xp.On(0));`)
	run("fmt.Println(a + 1)", `^error: .*out of memory on .pu:0`)
}

func TestAFullDeviceNamesVariablesAndDescribesOtherArrays(t *testing.T) {
	install(t, device.Direct, 1<<20)
	run := prompt(t)
	run(`named := xp.Ones(32<<10, xp.On(0)); list := []*xp.Array{xp.Zeros(64<<10, xp.On(0)).Eval()};`)
	run("list[0].Add(1)", `the largest arrays there: the float64\[65536\] of Zeros.* \(512 KiB\), named \(256 KiB\); drop arrays, move them to Host with Evict\(0\)`)
}

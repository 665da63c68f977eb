package faulty_test

import (
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/faulty"
)

func TestACheckpointSavesWhatALostDeviceHasLeft(t *testing.T) {
	r, run := install(t, device.Direct, roomy), prompt(t)
	run(`a := xp.Arange(6); head, copied, sums, n := a[:2], xp.Arange(6).Fetch(2), a.Sum(), 7;`)
	run("%checkpoint old", "saved 5 names")
	r.devices[1].Lose()
	run("%checkpoint old", "old is left as it is, since it may have the last copy of an array")
	run("%checkpoint new", "saved 3 names", `not saved: a, since the array has lost elements`, `not saved: sums, since the array has lost elements`)

	install(t, device.Direct, roomy)
	run("%reset\n%restore new\nfmt.Println(head, copied, n)", `not saved: a,`, `\[0 1\] \[0 1 2 3 4 5\] 7`)
	run("%restore old\nfmt.Println(a, sums)", `\[0 1 2 3 4 5\] 15`)
}

func TestAFailureOfAnyCommandOfARestoreChangesNothing(t *testing.T) {
	r, run := install(t, device.Direct, roomy), prompt(t)
	run("%status off\na := xp.Arange(6).Reshape(2, 3).Reshard(xp.Split(1).Order(1, 0)); sums, n := a.Sum(), 1\n%checkpoint state", "saved 3 names")
	run("a, sums, n = xp.Arange(2), nil, 2")
	for n := 1; ; n++ {
		r.Arm(n, faulty.AtOnce)
		run("%restore state", "^error: .*cannot restore state|^restored")
		if r.Disarm() == "" {
			break
		}
		run("fmt.Println(a, sums == nil, n)", `^\[0 1\] true 2\n$`)
	}
	run("fmt.Println(a.Ints(), sums, n)", `^\[0 1 2 3 4 5\] 15 1\n$`)
}

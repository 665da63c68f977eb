package faulty_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// fill leaves each device that many bytes, and returns the arrays that take the rest.
func fill(spare int64) (ballast []*xp.Array) {
	xp.Collect()
	for id := range devices {
		if use := xp.Memory(id); use.Limit-use.InUse > spare {
			ballast = append(ballast, xp.Zeros(int(use.Limit-use.InUse-spare), xp.Uint8, xp.On(id)).Eval())
		}
	}
	return ballast
}

func TestNoOperationPassesTheLimitOrLosesAnArrayToIt(t *testing.T) {
	const n, limit, granule = 600, 64 << 10, 64
	random, rounds := rand.New(rand.NewPCG(1, 2)), 1
	if *all {
		rounds = 20
	}
	for k, route := range routes {
		r := install(t, route, limit)
		for i, o := range operations {
			if !*all && i%len(routes) != k {
				continue
			}
			t.Run(fmt.Sprintf("%s/route %d", o.name, route), func(t *testing.T) {
				x := newTrial(t, o, n)
				for round := range rounds {
					w, spare := x.world(), granule*random.Int64N(4<<(2*((i+round)%4)))
					x.squeeze(w, spare)
				}
				for _, d := range r.devices[:devices] {
					if _, peak := d.Held(); peak > limit {
						t.Fatalf("%s has held %d bytes", d.Info().Name, peak)
					}
				}
			})
		}
	}
}

var advice = regexp.MustCompile("; the largest arrays there: .*Evict")

// squeeze runs the operation with few bytes to spare. Then Evict must clear the devices.
func (x *trial) squeeze(w *world, spare int64) {
	ballast := fill(spare)
	err := x.attempt(w)
	x.fault = fmt.Sprintf("with %d bytes to spare (%v)", spare, err)
	if err != nil && (!engine.IsFull(err) || !advice.MatchString(err.Error())) {
		x.fatalf("want the largest arrays and the remedies")
	}
	ballast = append(ballast, fill(0)...)
	for id := range devices {
		for name, a := range w.arrays() {
			if err := xp.Try(func() { a.Evict(id) }); err != nil || a.StateOn(id) != xp.Invalid {
				x.fatalf("evicting %s from %d: %v", name, id, err)
			}
		}
	}
	if lost := x.inspect(w); lost != nil {
		x.fatalf("%v are lost", lost)
	}
	runtime.KeepAlive(ballast)
}

func TestAFullDeviceNamesItsLargestArraysInACompiledProgram(t *testing.T) {
	install(t, device.Direct, 1<<20)
	small, large := xp.Ones(1<<10, xp.On(1)).Eval(), xp.Arange(100<<10, xp.On(1)).Eval()
	err := xp.Try(func() { large.Add(1).Eval() })
	want := "needs 800 KiB, 216 KiB of 1 MiB free; the largest arrays there: the int64[102400] of Arange (800 KiB), the float64[1024] of Ones (8 KiB); " +
		"drop arrays, move them to Host with Evict(1), or use more devices or a higher --device-memory"
	if err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v, want it to end in %q", err, want)
	}
	runtime.KeepAlive(small)
}

func TestAFullDeviceNeverSeemsToHaveRoom(t *testing.T) {
	for free, want := range map[int64]string{
		4<<30 - 64: "out of memory on gpu:0: needs 4 GiB, which is 64 B more than is free of 8 GiB",
		4 << 30:    "out of memory on gpu:0: needs 4 GiB, which the system refused, though the limit is 8 GiB: other programs may hold the rest",
	} {
		if got := (&device.FullError{Name: "gpu:0", Needs: 4 << 30, Free: free, Limit: 8 << 30}).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

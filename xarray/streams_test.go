package xarray_test

import (
	"fmt"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/machine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// delay gives a device a long kernel, behind which its next transfers wait while its peers run ahead.
func delay(device int) {
	side := map[string]int{"cpu": 1 << 9, "gpu": 1 << 15}[kind]
	line := xp.Arange(side, xp.On(device))
	line.Slice(":, None").Mul(line).Sin().Sum()
}

// overtake has device 1 read every step-th element of an array on device 0, late, while device 0 goes on to
// use that memory for something else. It reports whether the right values arrived.
func overtake(t *testing.T, n, step int, reuse func(*testing.T, *xp.Array)) bool {
	right := true
	for range 3 { // the first round compiles, which takes longer than the delay
		a := xp.Arange(n, xp.On(0)).Eval()
		a.Slice(xp.R(1, xp.End, 2)).Fetch(2)
		xp.Collect()
		xp.Sync()
		delay(1)
		late := a.Slice(xp.R(0, xp.End, step)).Fetch(1).Reshard(xp.On(1))
		reuse(t, a)
		right = xp.Equal(late, xp.Arange(0, n, step, xp.On(1))) && right
	}
	return right
}

func overwrite(_ *testing.T, a *xp.Array) { a.Set(-1) }

func freeAndFill(t *testing.T, a *xp.Array) {
	a.Evict(0)
	cached := xp.Memory(0).Cached
	xp.Full(-1, xp.Like(a)).Eval()
	same(t, "the bytes that were taken from the cache", cached-xp.Memory(0).Cached >= a.Bytes(), true)
}

func TestNoBufferIsReusedWhileADelayedPeerStillReadsIt(t *testing.T) {
	t.Cleanup(useUsual)
	for _, route := range []device.Route{device.Direct, device.Paired, device.Relay} {
		use(setup{devices: 4, route: route})
		for _, c := range []struct{ n, step int }{{1000, 1}, {1000, 2}, {1 << 18, 1}, {1 << 18, 2}} {
			name := fmt.Sprintf("route %d, %d elements, step %d", route, c.n, c.step)
			same(t, name+", overwritten", overtake(t, c.n, c.step, overwrite), true)
			same(t, name+", freed", overtake(t, c.n, c.step, freeAndFill), true)
		}
	}
}

// hasty is a device that never waits for its peers.
type hasty struct{ device.Device }

func (hasty) Wait(device.Event) {}

func TestADelayShowsADeviceThatDoesNotWait(t *testing.T) {
	if kind != "gpu" {
		t.Skip("it makes a data race on purpose, which only a GPU's streams lose for certain")
	}
	m, err := machine.Open("gpu:4", 1<<30)
	same(t, "opening the devices", err, nil)
	direct := m.Devices[1].RouteFrom(0) == device.Direct
	m.Devices[0] = hasty{m.Devices[0]}
	same(t, "installing the devices", engine.Install(m), nil)
	installed = setup{}
	t.Cleanup(useUsual)
	if !direct {
		t.Skip("these devices exchange paired messages, which order themselves")
	}
	same(t, "the values survive an overwrite", overtake(t, 1000, 1, overwrite), false)
	same(t, "the values survive a reuse", overtake(t, 1000, 1, freeAndFill), false)
}

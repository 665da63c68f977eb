package xarray_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// watched is a device that calls a hook before it first takes part in a transfer.
type watched struct {
	device.Device
	forks          *atomic.Int32
	beforeTransfer func()
}

func (w watched) Fork(l *device.Launch) {
	w.forks.Add(1)
	w.Device.Fork(l)
}

func (w watched) Wait(e device.Event) {
	w.beforeTransfer()
	w.Device.Wait(e)
}

func (w watched) Exchange(sends, receives []device.Message) {
	w.beforeTransfer()
	w.Device.Exchange(sends, receives)
}

// watch installs devices that count their forks, and call a hook before each transfer.
func watch(t *testing.T, devices int, route device.Route, beforeTransfer func(forks int)) (forks *atomic.Int32) {
	forks = new(atomic.Int32)
	install(devices, 1<<30, func(d device.Device) device.Device {
		return watched{distant{d, route}, forks, func() { beforeTransfer(int(forks.Load())) }}
	})
	t.Cleanup(useUsual)
	return forks
}

// smooth is one step of a stencil, whose sums wrap.
func smooth(u *xp.Array) {
	u.Slice("1:-1, 1:-1").Set(u.Slice(":-2, 1:-1").Add(u.Slice("2:, 1:-1")).Add(u.Slice("1:-1, :-2").Mul(3)).Add(u.Slice("1:-1, 2:")))
}

func TestInteriorsAreForkedBeforeTheirHalosMove(t *testing.T) {
	const rows, columns, steps = 2061, 1039, 3
	start := make([]uint8, rows*columns)
	for i := range start {
		start[i] = uint8(i * i >> 5)
	}
	want := start
	for range steps {
		old := want
		want = append([]uint8(nil), old...)
		for i := columns; i < len(old)-columns; i++ {
			if column := i % columns; column > 0 && column < columns-1 {
				want[i] = old[i-columns] + old[i+columns] + 3*old[i-1] + old[i+1]
			}
		}
	}
	for _, c := range []struct {
		route             device.Route
		axis, halo, forks int
	}{
		{device.Direct, 0, columns - 2, 2}, {device.Paired, 0, columns - 2, 2}, {device.Paired, 1, rows - 2, 2},
		{device.Relay, 0, columns - 2, 0},
	} {
		t.Run(fmt.Sprintf("route %d, axis %d", c.route, c.axis), func(t *testing.T) {
			step := 0
			forks := watch(t, 2, c.route, func(forks int) { same(t, "the forks before a transfer", forks, c.forks*step) })
			u := xp.From(start, rows, columns, xp.Split(c.axis))
			stats := xp.Measure(func() {
				for step = 1; step <= steps; step++ {
					smooth(u)
				}
			})
			same(t, "the forks", int(forks.Load()), c.forks*steps)
			same(t, "the kernels and the bytes", []int{stats.Kernels, int(stats.Moved)}, []int{2 * steps, 2 * steps * c.halo})
			same(t, "whether the plate is right", xp.Equal(u, xp.From(want, rows, columns, xp.Split(c.axis))), true)
		})
	}
}

func TestSmallBlocksAreNotForked(t *testing.T) {
	forks := watch(t, 4, device.Direct, func(int) {})
	smooth(xp.Ones(100, 100))
	same(t, "the forks", forks.Load(), 0)
}

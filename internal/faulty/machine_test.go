package faulty_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/faulty"
	"github.com/xrepl-go/xrepl/internal/machine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

var all = flag.Bool("all", false, "try every manner of failure at every command, on every route")

const (
	devices = 3
	roomy   = 1 << 28 // bytes
)

var routes = []device.Route{device.Relay, device.Paired, device.Direct}

func TestMain(m *testing.M) {
	if flag.Parse(); !*all {
		runtime.GOMAXPROCS(1) // these tests run the collector thousands of times, which spins where cores are busy
	}
	m.Run()
}

// rig is the devices of a test, with Host last.
type rig struct {
	faulty.Faults
	devices []*faulty.Device
}

func install(t *testing.T, route device.Route, memory int64) *rig {
	t.Helper()
	m, err := machine.Open(fmt.Sprintf("%s:%d", cmp.Or(os.Getenv("XREPL_TEST_DEVICES"), "cpu"), devices), memory)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{}
	wrap := func(d device.Device) device.Device {
		r.devices = append(r.devices, r.Wrap(d, route))
		return r.devices[len(r.devices)-1].WithOptions()
	}
	for i, d := range m.Devices {
		m.Devices[i] = wrap(d)
	}
	m.Host = wrap(m.Host)
	if err := engine.Install(m); err != nil {
		t.Fatal(err)
	}
	return r
}

// leaks returns the bytes that the devices hold once all that is dead has been freed.
func (r *rig) leaks() (bytes int64) {
	xp.Collect()
	for _, d := range r.devices {
		now, _ := d.Held()
		bytes += now
	}
	return bytes
}

func read(a *xp.Array) (values []float64, err error) {
	err = xp.Try(func() { values = a.Float64s() })
	return values, err
}

// near allows for the orders in which an operation may add, as it has more or less room.
func near(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(g, w float64) bool { return math.Abs(g-w) <= 1e-9*max(1, math.Abs(w)) })
}

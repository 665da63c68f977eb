package collective_test

import (
	"cmp"
	"fmt"
	"os"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/machine"
)

// hardware is the devices that the tests run on. XREPL_TEST_DEVICES=gpu runs them all on a GPU.
var hardware = cmp.Or(os.Getenv("XREPL_TEST_DEVICES"), "cpu")

// rig is a machine to test on, whose devices reach each other by no better a route than worst.
type rig struct {
	devices int
	worst   device.Route
	memory  int64
}

var usual = rig{4, device.Direct, 1 << 30}

type rigged struct {
	device.Device
	rig
}

func (d rigged) RouteFrom(peer int) device.Route { return min(d.Device.RouteFrom(peer), d.worst) }

func TestMain(m *testing.M) {
	usual.install()
	os.Exit(m.Run())
}

func (r rig) install() { r.installAs(func(d rigged) device.Device { return d }) }

func (r rig) installAs(wrap func(rigged) device.Device) {
	m, err := machine.Open(fmt.Sprint(hardware, ":", r.devices), r.memory)
	if err == nil {
		for i := range m.Devices {
			m.Devices[i] = wrap(rigged{m.Devices[i], r})
		}
		err = engine.Install(m)
	}
	if err != nil {
		panic(err)
	}
}

// use runs the rest of a test on the rig.
func (r rig) use(t *testing.T) {
	r.install()
	t.Cleanup(usual.install)
}

// onEachRig runs a test with one device, and with several that are joined by each kind of route.
func onEachRig(t *testing.T, test func(t *testing.T)) {
	for _, r := range []rig{{1, device.Direct, 1 << 30}, {3, device.Relay, 1 << 30}, usual, {6, device.Paired, 1 << 30}} {
		t.Run(fmt.Sprintf("%d devices, route %d", r.devices, r.worst), func(t *testing.T) {
			r.use(t)
			test(t)
		})
	}
}

// onEachRigAndNCCL also runs it where the devices have collectives of their own.
func onEachRigAndNCCL(t *testing.T, test func(t *testing.T)) {
	onEachRig(t, test)
	t.Run("NCCL", func(t *testing.T) {
		useNCCL(t, 3)
		test(t)
	})
}

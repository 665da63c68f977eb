package xarray_test

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/machine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// kind is the devices that the tests run on. XREPL_TEST_DEVICES=gpu runs them all on a GPU.
var kind = cmp.Or(os.Getenv("XREPL_TEST_DEVICES"), "cpu")

// distant is a device that cannot reach its peers by a better route than worst.
type distant struct {
	device.Device
	worst device.Route
}

func (d distant) RouteFrom(peer int) device.Route { return min(d.Device.RouteFrom(peer), d.worst) }

// setup is a machine to test on.
type setup struct {
	devices int
	route   device.Route
	memory  int64
}

var installed setup

func TestMain(m *testing.M) {
	useUsual()
	os.Exit(m.Run())
}

// use replaces the devices, unless they are those already.
func use(s setup) {
	if s == installed && s.memory == 0 {
		return
	}
	install(s.devices, cmp.Or(s.memory, 1<<30), func(d device.Device) device.Device { return distant{d, s.route} })
	installed = s
}

// useUsual brings back the four devices that a test starts with.
func useUsual() { use(setup{devices: 4, route: device.Direct}) }

// install replaces the devices with new ones, each inside what wrap makes of it.
func install(devices int, memory int64, wrap func(device.Device) device.Device) {
	m, err := machine.Open(fmt.Sprintf("%s:%d", kind, devices), memory)
	if err != nil {
		panic(err)
	}
	for i, d := range m.Devices {
		m.Devices[i] = wrap(d)
	}
	if err := engine.Install(m); err != nil {
		panic(err)
	}
	installed = setup{}
}

// on runs the rest of a test on other devices than the usual four.
func on(t testing.TB, devices int, memory int64) {
	use(setup{devices, device.Direct, memory})
	t.Cleanup(useUsual)
}

// onEachMachine runs a test with one device, and with several that are joined by each kind of route.
func onEachMachine(t *testing.T, test func(t *testing.T)) {
	t.Cleanup(useUsual)
	for _, s := range []setup{{1, device.Direct, 0}, {3, device.Relay, 0}, {4, device.Direct, 0}, {6, device.Paired, 0}} {
		t.Run(fmt.Sprintf("%d devices, route %d", s.devices, s.route), func(t *testing.T) {
			use(s)
			test(t)
		})
	}
}

// reporter is what both testing and rapid give a test.
type reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

func same[T any](t reporter, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// prints compares values by their text, which tells NaN from a number and -0 from 0.
func prints(t reporter, want string, got ...any) {
	t.Helper()
	same(t, "the values", strings.TrimSuffix(fmt.Sprintln(got...), "\n"), want)
}

// refuses checks that f fails with an error that has each of the words.
func refuses(t *testing.T, f func(), words ...string) {
	t.Helper()
	err := xp.Try(f)
	for _, word := range words {
		says(t, err, word)
	}
}

// where returns an array's blocks as device[index].
func where(a *xp.Array) string {
	var blocks []string
	for _, b := range a.Blocks() {
		blocks = append(blocks, fmt.Sprintf("%d[%s]", b.Device, b.Index))
	}
	return strings.Join(blocks, " ")
}

func says(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want an error with %q, got %v", want, err)
	}
}

func tabulate[T any](n int, at func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = at(i)
	}
	return values
}

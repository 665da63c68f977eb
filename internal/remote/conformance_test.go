package remote_test

import (
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/devicetest"
	"github.com/xrepl-go/xrepl/internal/remote/remotetest"
)

// start returns a job whose ranks have those numbers of CPU devices. It must end cleanly.
func start(t testing.TB, counts ...int) (*remotetest.Job, []device.Device) {
	j, devices := startWith(t, len(counts), func(rank int) ([]device.Device, error) { return cpu.Open(counts[rank], 1<<30), nil })
	t.Cleanup(func() { must(t, j.End()) })
	return j, devices
}

func startWith(t testing.TB, ranks int, open func(rank int) ([]device.Device, error)) (*remotetest.Job, []device.Device) {
	j, err := remotetest.Start(ranks, open)
	must(t, err)
	devices, err := j.Open("", 0)
	must(t, err)
	return j, devices
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Rank 0 has no device where it can, so that commands and replies take the longer way.
func TestConformance(t *testing.T) {
	devicetest.Run(t, func(t *testing.T, count int) []device.Device {
		_, devices := start(t, [][]int{1: {0, 1}, 2: {0, 2}, 3: {1, 1, 1}, 4: {1, 2, 1}}[count]...)
		return devices
	})
}

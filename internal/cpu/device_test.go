package cpu_test

import (
	"bytes"
	"runtime"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/devicetest"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestConformance(t *testing.T) {
	devicetest.Run(t, func(_ *testing.T, count int) []device.Device { return cpu.Open(count, 1<<30) })
}

func TestNamesAndRoutes(t *testing.T) {
	devices, host := open(t, 4), cpu.Host(5)
	if info := devices[1].Info(); info.Name != "cpu:1" || info.Model != host.Info().Model+", part 2 of 4" {
		t.Errorf("device 1 is %+v", info)
	}
	if info := host.Info(); info.ID != device.Host || info.Name != "host" || info.Memory != 5 {
		t.Errorf("the host is %+v", info)
	}
	if devices[1].RouteFrom(3) != device.Direct || devices[1].RouteFrom(4) != device.Relay || host.RouteFrom(0) != device.Relay {
		t.Error("only devices that were opened together should have a direct route")
	}
	if memory := cpu.MachineMemory(); memory < 1<<20 || memory > 1<<50 {
		t.Errorf("the machine has %d bytes", memory)
	}
}

func TestIdleDevicesHaveNoGoroutines(t *testing.T) {
	before := runtime.NumGoroutine()
	for _, d := range open(t, 256) {
		randomFloats(t, d, 10)
	}
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("%d goroutines became %d", before, after)
	}
}

func expectFailure(t *testing.T, d device.Device, want string) {
	t.Helper()
	if err := d.Finish(d.Record()); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s reports %v, want %q", d.Info().Name, err, want)
	}
}

func TestBadWorkFailsTheDevice(t *testing.T) {
	const n = 1 << 18
	e := expression{t: t}
	scale := e.Store(e.apply(kernel.Mul, e.load(), e.Param(kernel.Float32)))
	for want, work := range map[string]func(d device.Device, a device.Span){
		"operand 1 reaches elements -1 to 0": func(d device.Device, a device.Span) {
			d.Launch(launch(scale, []int{2}, 0, at(a, 0, 1), at(a, 0, -1)))
		},
		"operand 0 reaches elements 1 to 262144": func(d device.Device, a device.Span) {
			d.Launch(launch(scale, []int{n}, 0, at(a, 1, 1), at(a, 0, 1)))
		},
		"internal fault": func(d device.Device, a device.Span) { // every core misses the scalar
			d.Launch(launch(scale, []int{n}, 0, at(a, 0, 1), at(a, 0, 1)))
		},
		"is not allocated": func(d device.Device, a device.Span) {
			d.Free(a.Buffer)
			d.Download(make([]byte, a.Bytes), a)
		},
		"cannot copy 3 bytes": func(d device.Device, a device.Span) { d.Upload(a, make([]byte, 3)) },
		"lie outside": func(d device.Device, a device.Span) {
			a.Offset++
			d.Upload(a, make([]byte, a.Bytes))
		},
		"no route from device 9": func(d device.Device, a device.Span) {
			d.Exchange([]device.Message{{Peer: 9, Span: a}}, []device.Message{{Peer: 9, Span: a}})
		},
	} {
		d := open(t, 1)[0]
		work(d, randomFloats(t, d, n))
		expectFailure(t, d, want)
	}
}

func TestFailureSpreadsToReceiversAndWaitersAlone(t *testing.T) {
	devices := open(t, 4)
	var spans []device.Span
	for _, d := range devices {
		spans = append(spans, randomFloats(t, d, 100))
	}
	failed, receiver, sender, waiter := devices[0], devices[1], devices[2], devices[3]
	failed.Upload(spans[0], nil)
	failed.Exchange([]device.Message{{Peer: 1, Span: spans[0]}}, []device.Message{{Peer: 2, Span: spans[0]}})
	receiver.Exchange(nil, []device.Message{{Peer: 0, Span: spans[1]}})
	sender.Exchange([]device.Message{{Peer: 0, Span: spans[2]}}, nil)
	waiter.Wait(receiver.Record())
	for _, d := range []device.Device{failed, receiver, waiter} {
		expectFailure(t, d, "cpu:0: cannot copy")
	}
	must(t, sender.Finish(sender.Record()))
}

func TestSumsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	const n = 600_000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	d, e := open(t, 1)[0], expression{t: t}
	p := e.Reduce(e.apply(kernel.Sqrt, e.Cast(e.load(), kernel.Float64)), kernel.Sum, kernel.Float64, false)
	in, out := randomFloats(t, d, n), randomFloats(t, d, 6)
	for _, l := range []*device.Launch{
		launch(p, []int{n}, 1, at(out, 0, 0), at(in, 0, 1)),
		launch(p, []int{3, n / 3}, 1, at(out, 0, 1, 0), at(in, 0, 1, 3)),
	} {
		var results [][]byte
		for _, cores := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(cores)
			results = append(results, make([]byte, out.Bytes))
			d.Launch(l)
			d.Download(results[len(results)-1], out)
			must(t, d.Finish(d.Record()))
		}
		if !bytes.Equal(results[0], results[1]) || !bytes.Equal(results[0], results[2]) {
			t.Errorf("the sums over %v differ: %x", l.Boxes[0].Shape, results)
		}
	}
}

// The conformance suite has no box large enough to cut several ragged columns into parts.
func TestWideSumsInPartsEqualThoseOfOneRow(t *testing.T) {
	const rows, columns = 1024, 2500
	d, e := open(t, 1)[0], expression{t: t}
	in, out := randomFloats(t, d, columns), randomFloats(t, d, columns)
	d.Launch(launch(e.Reduce(e.load(), kernel.Sum, kernel.Float32, false), []int{columns, rows}, 1, at(out, 0, 1, 0), at(in, 0, 1, 0)))
	row, sums := make([]byte, in.Bytes), make([]byte, out.Bytes)
	d.Download(row, in)
	d.Download(sums, out)
	must(t, d.Finish(d.Record()))
	for i := range columns {
		if got, want := kernel.ScalarAt(sums, kernel.Float32, i).Float64(), rows*kernel.ScalarAt(row, kernel.Float32, i).Float64(); got != want {
			t.Fatalf("column %d sums to %v, want %v", i, got, want)
		}
	}
}

func TestCloseWaitsForPeersThatReadItsBuffers(t *testing.T) {
	const n = 1 << 18
	devices, e := open(t, 2), expression{t: t}
	in, out := at(randomFloats(t, devices[0], n), 0, 1), at(randomFloats(t, devices[1], n), 0, 1)
	out.Device = 1
	l := launch(e.Store(e.load()), []int{n}, 0, out, in)
	for range 20 {
		devices[1].Launch(l)
	}
	must(t, devices[0].Close())
	must(t, devices[1].Finish(devices[1].Record()))
}

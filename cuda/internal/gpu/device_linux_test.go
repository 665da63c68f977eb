package gpu

import (
	"errors"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestDevicesAreDealtOverTheGPUs(t *testing.T) {
	// Three quarters of 256 MiB, less the workspaces, in whole MiB.
	for id, want := range []device.Info{
		{ID: 0, Name: "gpu:0", Model: "Fake 0, part 1 of 2", Memory: 94 << 20, Steps: 10_000 << 20, QuickSorts: 1 << 24},
		{ID: 1, Name: "gpu:1", Model: "Fake 1", Memory: 190 << 20, Steps: 20_000 << 20, QuickSorts: 1 << 24},
		{ID: 2, Name: "gpu:2", Model: "Fake 0, part 2 of 2", Memory: 94 << 20, Steps: 10_000 << 20, QuickSorts: 1 << 24},
	} {
		if got := open(t, new(fake).config(2), 3)[id].Info(); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	c := new(fake).config(3)
	c.Memory = 1000
	if devices := open(t, c, 0); len(devices) != 3 || devices[2].Info().Memory != 1000 {
		t.Errorf("got %d devices, want 3 of 1000 bytes", len(devices))
	}
}

func TestAProcessOpensOnlyItsShareOfTheGPUs(t *testing.T) {
	c := new(fake).config(1)
	c.Chosen, c.Processes = []int{2}, 2
	// Half of 256 MiB, less an eighth for NCCL; three quarters of that, halved again, less the workspace.
	want := device.Info{ID: 1, Name: "gpu:1", Model: "Fake 2, part 2 of 2, shared by 2 ranks", Memory: 40 << 20, Steps: 5_000 << 20, QuickSorts: 1 << 24}
	if got := open(t, c, 2)[1].Info(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOpenRefusesWhatItCannotGive(t *testing.T) {
	for _, c := range []struct {
		count  int
		memory int64
		want   string
	}{
		{2, 100 << 20, "cannot give 100 MiB to each of 2 devices: it has 256 MiB free, which leaves 94 MiB"},
		{200, 0, "leaves 0 B"},
		{257, 0, "from 1 to 256"},
		{-1, 0, "cannot open -1"},
		{1, -5, "-5 bytes"},
	} {
		f := new(fake)
		config := f.config(1)
		config.Count, config.Memory = c.count, c.memory
		if _, err := Open(config); err == nil || !strings.Contains(err.Error(), c.want) || f.live != 0 {
			t.Errorf("got %v and %d contexts, want %q and none", err, f.live, c.want)
		}
	}
}

func TestAllocWaitsForANeighboursFree(t *testing.T) {
	devices := open(t, new(fake).config(1), 2)
	hog := alloc(t, devices[0], fakeMemory*3/4)
	if _, err := devices[1].Alloc(fakeMemory / 4); !errors.Is(err, device.ErrNoRoom) {
		t.Errorf("got %v, want ErrNoRoom", err)
	}
	devices[0].Upload(device.Span{Buffer: hog.Buffer, Bytes: 1 << 24}, make([]byte, 1<<24))
	devices[0].Free(hog.Buffer)
	alloc(t, devices[1], fakeMemory/4)
}

func expectFailure(t *testing.T, d device.Device, want string) {
	t.Helper()
	if err := d.Finish(d.Record()); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s reports %v, want %q", d.Info().Name, err, want)
	}
}

func TestBadWorkNeverReachesTheGPU(t *testing.T) {
	launch := func(p *kernel.Program, change func(o []device.Access)) func(device.Device, device.Span) {
		return func(d device.Device, a device.Span) {
			l := compile(t, d, p, sample.Dense(p, 0, 100), []device.Span{a, a, a})
			change(l.Boxes[0].Operands)
			d.Launch(l)
		}
	}
	for want, work := range map[string]func(d device.Device, a device.Span){
		"operand 1 reaches elements -99 to 0": launch(sample.Add(f32), func(o []device.Access) { o[1].Strides[0] = -1 }),
		"operand 0 reaches elements 0 to 101": launch(sample.Put(f32), func(o []device.Access) { o[0].Pitch, o[0].Limit = 2, 2 }),
		"no direct route from device 1":       launch(sample.Add(f32), func(o []device.Access) { o[1].Device = 1 }),
		"of 2 scalars was given 0":            launch(sample.Random(f32), func([]device.Access) {}),
		"between 3 bytes and 400":             func(d device.Device, a device.Span) { d.Upload(a, make([]byte, 3)) },
		"is not allocated": func(d device.Device, a device.Span) {
			d.Free(a.Buffer)
			d.Download(make([]byte, a.Bytes), a)
		},
		"800 bytes at 0 lie outside a buffer of 400": func(d device.Device, a device.Span) {
			d.Call(device.KeepLast{N: 100, Keys: a.Buffer, KeyType: kernel.Int32}, a.Buffer)
		},
		"no route from device 9": func(d device.Device, a device.Span) {
			d.Exchange([]device.Message{{Peer: 9, Span: a}}, []device.Message{{Peer: 9, Span: a}})
		},
	} {
		d := open(t, (&fake{noPeers: true}).config(2), 2)[0]
		work(d, alloc(t, d, 400))
		expectFailure(t, d, want)
	}
}

func TestFailureSpreadsToReceiversAndWaitersAlone(t *testing.T) {
	devices := open(t, new(fake).config(2), 4)
	message := func(id, peer int) []device.Message {
		return []device.Message{{Peer: peer, Span: alloc(t, devices[id], 8)}}
	}
	devices[0].Upload(alloc(t, devices[0], 8), nil)
	devices[0].Exchange(message(0, 1), message(0, 2))
	devices[1].Exchange(nil, message(1, 0))
	devices[2].Exchange(message(2, 0), nil)
	devices[3].Wait(devices[1].Record())
	for _, id := range []int{0, 1, 3} {
		expectFailure(t, devices[id], "gpu:0: cannot copy")
	}
	must(t, devices[2].Finish(devices[2].Record()))
}

func TestEventsOutliveTheRingAndTheDevice(t *testing.T) {
	devices := open(t, new(fake).config(2), 2)
	d := devices[0].(*gpuDevice)
	var events []device.Event
	span := alloc(t, d, 1)
	for range len(d.marks.ring) + 10 {
		d.Upload(span, []byte{1})
		events = append(events, d.Record())
	}
	must(t, d.queue.Finish(d.queue.Record()))
	for i, e := range events {
		if got, want := d.marks.find(e.Serial), d.marks.ring[max(i, 10)%len(d.marks.ring)].event; got != want {
			t.Errorf("event %d is the driver's %d, want %d", i, got, want)
		}
	}
	must(t, d.Close())
	devices[1].Wait(events[0])
	must(t, errors.Join(d.Finish(events[20]), devices[1].Finish(devices[1].Record())))
	d.Upload(span, []byte{1})
	expectFailure(t, d, "closed")
}

func TestNoEventIsRecordedWhereNothingIsLeftToWaitFor(t *testing.T) {
	d := open(t, new(fake).config(1), 1)[0].(*gpuDevice)
	span := upload(t, d, []byte{7})
	if first := d.Record(); d.Record() != first || d.marks.find(first.Serial) == 0 {
		t.Errorf("two records in a row made %d marks", d.marks.count)
	}
	if got := download(t, d, span); got[0] != 7 || d.marks.count != 1 {
		t.Errorf("a download gave %v, with %d marks in all", got, d.marks.count)
	}
	if d.Upload(span, []byte{8}); d.marks.find(d.Record().Serial) == 0 {
		t.Error("work after a download has no mark")
	}
}

func TestDevicesOfOneGPUShareKernels(t *testing.T) {
	p := sample.Add(f32)
	l := &device.Launch{Program: p, Boxes: []device.Box{sample.Dense(p, 0, 10)}}
	for id, d := range open(t, new(fake).config(2), 4) {
		if compiled, err := d.Compile(l); err != nil || (compiled == 1) != (id < 2) {
			t.Errorf("device %d loaded %d kernels, with error %v", id, compiled, err)
		}
	}
}

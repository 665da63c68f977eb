package gpu

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/xrepl-go/xrepl/internal/device"
)

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data) // never fails
	return data
}

// expectSwap has two devices send each other a message at once.
func expectSwap(t *testing.T, devices []device.Device, size int) {
	t.Helper()
	data := [][]byte{noise(size), noise(1000)}
	var arrived []device.Span
	for id, d := range devices {
		arrived = append(arrived, alloc(t, d, len(data[1-id])))
		d.Exchange([]device.Message{{Peer: 1 - id, Span: upload(t, d, data[id])}}, []device.Message{{Peer: 1 - id, Span: arrived[id]}})
	}
	for id, d := range devices {
		if !bytes.Equal(download(t, d, arrived[id]), data[1-id]) {
			t.Errorf("device %d received other bytes than were sent", id)
		}
	}
}

func TestMessagesArriveWhateverThePeerCopiesDo(t *testing.T) {
	for _, c := range []struct {
		name               string
		driver             *fake
		gpus               int
		isolate            bool
		route              device.Route
		peerCopies, access int
	}{
		{"one GPU", &fake{}, 1, false, device.Direct, 0, 0},
		{"sound peers", &fake{}, 2, false, device.Direct, 4, 2},
		{"no peer access", &fake{noPeers: true}, 2, false, device.Paired, 0, 0},
		{"corrupt copies", &fake{corrupt: true}, 2, false, device.Paired, 2, 0},
		{"isolated", &fake{}, 1, true, device.Paired, 2, 0},
		{"isolated and corrupt", &fake{corrupt: true}, 1, true, device.Paired, 1, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			config := c.driver.config(c.gpus)
			config.Isolate = c.isolate
			devices := open(t, config, 2)
			expectSwap(t, devices, 100_000)
			if there, back := devices[1].RouteFrom(0), devices[0].RouteFrom(1); there != c.route || back != c.route {
				t.Errorf("the routes are %d and %d, want %d", there, back, c.route)
			}
			if f := c.driver; f.peerCopies != c.peerCopies || len(f.access) != c.access {
				t.Errorf("%d peer copies and %d grants of access, want %d and %d", f.peerCopies, len(f.access), c.peerCopies, c.access)
			}
			for _, d := range devices {
				must(t, d.Close())
			}
			if f := c.driver; f.live != 0 || len(f.owners) != 0 {
				t.Errorf("Close left %d contexts and pinned buffers, and %d handles", f.live, len(f.owners))
			}
		})
	}
}

func TestClosedDevicesAreNotProbed(t *testing.T) {
	f := new(fake)
	devices := open(t, f.config(2), 2)
	for _, d := range devices {
		must(t, d.Close())
	}
	if devices[0].RouteFrom(1); f.peerCopies != 0 {
		t.Error("a probe used contexts that were released")
	}
}

func TestAHungProbeIsAbandoned(t *testing.T) {
	f := &fake{hang: make(chan struct{})}
	t.Cleanup(func() { close(f.hang) })
	c := f.config(2)
	c.ProbeTimeout = time.Millisecond
	devices := open(t, c, 2)
	if route := devices[0].RouteFrom(1); route != device.Paired {
		t.Errorf("the route is %d, want Paired", route)
	}
	expectSwap(t, devices, slotCount*slotBytes+1) // more than the ring of slots
}

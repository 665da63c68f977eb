package exchange

import (
	"fmt"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// A forkWatcher is a device with one route from all others, which sends an event that follows each launch that it forks.
type forkWatcher struct {
	device.Device
	route device.Route
	ran   chan device.Event
}

func (w forkWatcher) RouteFrom(int) device.Route { return w.route }

func (w forkWatcher) Fork(l *device.Launch) {
	w.Device.Fork(l)
	w.Join()
	w.ran <- w.Record()
}

func TestAnInteriorRunsWhileItsPeerIsDelayed(t *testing.T) {
	for _, route := range []device.Route{device.Direct, device.Paired} {
		t.Run(fmt.Sprint("route ", route), func(t *testing.T) {
			const n = minInterior
			devices := cpu.Open(3, 1<<30)
			receiver, sender, gate := forkWatcher{devices[0], route, make(chan device.Event, 1)}, devices[1], devices[2]
			f := NewFabric(cpu.Host(1<<20), []device.Device{receiver, sender, gate}, new(Ledger))
			defer f.Close()
			b := f.Begin()
			defer b.Close(false)
			filled := func(on, bytes int, value byte) device.Access {
				buffer := b.Lease(on, int64(bytes)).Buffer
				f.Device(on).Upload(device.Span{Buffer: buffer, Bytes: int64(bytes)}, slices.Repeat([]byte{value}, bytes))
				return device.Access{Device: on, Buffer: buffer, Strides: []int{1}}
			}
			out, own, halo, theirs := filled(0, n+1, 0), filled(0, n, 1), filled(0, 1, 0), filled(1, 1, 0)
			last := out
			last.Offset = n

			// The sender stands still until the gate sends it the halo's value.
			sender.Exchange(nil, []device.Message{{Peer: 2, Span: spanOf(theirs, 1, 1)}})
			b.Hold(func() { b.Move([]Piece{{[]int{1}, halo, theirs}}, kernel.Uint8, Purpose{}) })
			boxes := []device.Box{Piece{[]int{1}, last, halo}.box(), Piece{[]int{n}, out, own}.box()}
			b.Overlap([]Work{{0, &device.Launch{Program: copiers[1], Boxes: boxes}}}, true)
			if err := b.Flush(); err != nil {
				t.Fatal(err)
			}
			select {
			case ran := <-receiver.ran:
				if err := receiver.Finish(ran); err != nil {
					t.Error(err)
				}
			default:
				t.Error("the interior was not forked")
			}

			gate.Exchange([]device.Message{{Peer: 1, Span: spanOf(filled(2, 1, 7), 1, 1)}}, nil)
			got := make([]byte, n+1)
			receiver.Download(got, spanOf(out, n+1, 1))
			if err := f.Mark()(); err != nil {
				t.Fatal(err)
			}
			if want := append(slices.Repeat([]byte{1}, n), 7); !slices.Equal(got, want) {
				t.Errorf("the result begins with %v and ends with %v", got[:2], got[n-1:])
			}
		})
	}
}

func TestBoxesThatTouchWhatIsInTransitFollowIt(t *testing.T) {
	const read, written, other = 1, 2, 3
	moving := transit{written: map[buffer]bool{{0, read}: false, {0, written}: true}}
	for _, c := range []struct {
		out, in device.Buffer
		want    bool
	}{{other, other, false}, {other, read, false}, {other, written, true}, {read, other, true}, {written, other, true}} {
		box := device.Box{Operands: []device.Access{{Buffer: c.out}, {Buffer: c.in}}}
		if got := moving.holdsUp(&box); got != c.want {
			t.Errorf("a box that writes buffer %d and reads %d: held up is %t, want %t", c.out, c.in, got, c.want)
		}
	}
}

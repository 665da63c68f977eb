package devicetest

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func (r *rig) needRoute(least device.Route) {
	for to, d := range r.devices {
		for from := range r.devices {
			if route := d.RouteFrom(from); from != to && route < least {
				r.Skipf("the route from device %d to %d is %d, and the test needs %d", from, to, route, least)
			}
		}
	}
}

func testAllToAll(r *rig) {
	r.needRoute(device.Paired)
	count := len(r.devices)
	for _, size := range []int{1, 1001, 1<<20 + 3} {
		var from, to []*array
		for id := range count {
			from = append(from, r.upload(id, kernel.Uint8, r.noise(2*count*size)))
			to = append(to, r.upload(id, kernel.Uint8, make([]byte, 2*count*size)))
		}
		r.delay(from[0])
		r.delay(to[1])
		sends, receives := make([][]device.Message, count), make([][]device.Message, count)
		for _, i := range r.random.Perm(2 * count * count) {
			if tag, src, dst := i%2, i/2%count, i/2/count; src != dst {
				here, there := (2*dst+tag)*size, (2*src+tag)*size
				sends[src] = append(sends[src], device.Message{Peer: dst, Tag: uint64(tag), Span: from[src].span(here, size)})
				receives[dst] = append([]device.Message{{Peer: src, Tag: uint64(tag), Span: to[dst].span(there, size)}}, receives[dst]...)
				copy(to[dst].mirror[there:], from[src].mirror[here:here+size])
			}
		}
		for id, d := range r.devices {
			d.Exchange(sends[id], receives[id])
		}
		for _, a := range to {
			r.expectBytes(fmt.Sprintf("messages of %d bytes", size), a)
		}
	}
}

// testReuseAfterSending passes data round a ring under one tag. Each device overwrites what it has just sent.
func testReuseAfterSending(r *rig) {
	r.needRoute(device.Paired)
	count := len(r.devices)
	for _, c := range [][2]int{{100, 50}, {5<<20 + 1, 2}} {
		size, rounds := c[0], c[1]
		var held, arrived []*array
		for id := range count {
			held = append(held, r.upload(id, kernel.Uint8, r.noise(size)))
			arrived = append(arrived, r.upload(id, kernel.Uint8, make([]byte, size)))
		}
		r.delay(arrived[0])
		for range rounds {
			for id, d := range r.devices {
				d.Exchange([]device.Message{{Peer: (id + 1) % count, Span: held[id].span(0, size)}},
					[]device.Message{{Peer: (id + count - 1) % count, Span: arrived[id].span(0, size)}})
			}
			for id, d := range r.devices {
				d.Launch(r.increment(held[id], arrived[id]))
			}
		}
		for id, origin := range held {
			end := arrived[(id+rounds)%count]
			end.mirror = raised(origin.mirror, rounds-1)
			r.expectBytes(fmt.Sprintf("after %d rounds", rounds), end)
		}
	}
}

// testDirectLoads has each device in turn read what the other has just written, with only events between them.
func testDirectLoads(r *rig) {
	r.needRoute(device.Direct)
	const size, rounds = 300_001, 10
	pair := []*array{r.upload(0, kernel.Uint8, r.noise(size)), r.upload(1, kernel.Uint8, make([]byte, size))}
	r.delay(pair[0])
	for round := range rounds {
		src, dst := pair[round%2], pair[1-round%2]
		r.devices[dst.device].Wait(r.devices[src.device].Record())
		r.devices[dst.device].Launch(r.increment(dst, src))
	}
	pair[0].mirror = raised(pair[0].mirror, rounds)
	r.expectBytes("after loads from a peer", pair[0])
}

package exchange

import (
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
)

// Messages begin at multiples of this many bytes in scratch, which is the widest load of a kernel.
const messageAlignment = 16

// round is links whose packed messages lie side by side in scratch.
type round struct {
	links []*link
	used  map[int]int // elements of each device's scratch
}

// schedule deals links to as few rounds as the devices' room for scratch allows, and leases that scratch.
// The rounds use it in turn, which is safe since a device's later work waits for its messages.
func (b *Batch) schedule(links []*link, size int) ([][]*link, map[int]device.Buffer) {
	if !slices.ContainsFunc(links, func(l *link) bool { return l.packs(from) || l.packs(to) }) {
		return [][]*link{links}, nil
	}
	room := roomFor(links)
	var rounds []*round
	for _, l := range links {
		at := slices.IndexFunc(rounds, func(r *round) bool { return r.fits(l, room) })
		if at < 0 {
			at, rounds = len(rounds), append(rounds, &round{used: map[int]int{}})
		}
		rounds[at].add(l, max(messageAlignment/size, 1))
	}
	dealt, most := make([][]*link, len(rounds)), map[int]int{}
	for i, r := range rounds {
		dealt[i] = r.links
		for id, used := range r.used {
			most[id] = max(most[id], used)
		}
	}
	staging := map[int]device.Buffer{}
	for _, id := range slices.Sorted(maps.Keys(most)) {
		staging[id] = b.exactScratch(id, min(sizeClass(int64(most[id]*size)), int64(room[id]*size))).Buffer
	}
	b.cramped = b.err != nil
	return dealt, staging
}

// roomFor returns the elements of scratch that each device may take: what it receives, or its longest
// message. So any one link fits, and in a reshard neither is more than the device holds of one array.
func roomFor(links []*link) map[int]int {
	room := map[int]int{}
	for _, l := range links {
		room[l.to] += l.points
	}
	for _, l := range links {
		room[l.from] = max(room[l.from], l.points)
	}
	return room
}

// packs reports whether the message lies in scratch at one end of the link.
func (l *link) packs(end int) bool { return l.route != device.Direct && !l.byRuns && !l.dense(end) }

func (l *link) device(end int) int { return l.boxes[0].Operands[end].Device }

func (r *round) fits(l *link, room map[int]int) bool {
	for _, end := range [...]int{from, to} {
		if id := l.device(end); l.packs(end) && r.used[id]+l.points > room[id] {
			return false
		}
	}
	return true
}

func (r *round) add(l *link, alignment int) {
	r.links = append(r.links, l)
	for _, end := range [...]int{from, to} {
		if id := l.device(end); l.packs(end) {
			l.staged[end] = r.used[id]
			r.used[id] += (l.points + alignment - 1) / alignment * alignment
		}
	}
}

package remote

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
)

// The tags of the network. Each pair of devices has its own, from firstPairTag on.
const (
	commandTag = iota
	replyTag
	gatherTag
	firstPairTag
)

// maxDevices is the most that one rank can serve, since tags are few.
const maxDevices = 100

// pieceBytes is the most in one message of the network.
var pieceBytes = 1 << 30

// headBytes is the room for the first message of a packet, which has its length and as much of it as fits.
const headBytes = 4000

// Peers is a rank's way to the others. Its methods are safe for several goroutines.
type Peers struct {
	// Abandon ends the job, for a carrier that can no longer keep the other ranks from waiting for ever.
	Abandon func(why error)

	network Network
	firsts  []int // the ID of each rank's first device, and then the number of devices; nil until they are numbered
}

// Rank returns this rank.
func (p *Peers) Rank() int { return p.network.Rank() }

// Size returns the number of ranks.
func (p *Peers) Size() int { return p.network.Size() }

// First returns the ID of a rank's first device. For Size, that is the number of devices in the job.
func (p *Peers) First(rank int) int { return p.firsts[rank] }

// RankOf returns the rank that serves a device.
func (p *Peers) RankOf(id int) int { return sort.SearchInts(p.firsts, id+1) - 1 }

// RanksOf returns the ranks that serve some devices, in order.
func (p *Peers) RanksOf(devices []int) []int {
	ranks := make([]int, len(devices))
	for i, id := range devices {
		ranks[i] = p.RankOf(id)
	}
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

// Gather returns what each rank has given. All ranks must call it, one call at a time.
func (p *Peers) Gather(own []byte) (all [][]byte, err error) {
	all = make([][]byte, p.Size())
	if p.Rank() != 0 {
		err = p.send(0, gatherTag, own)
		for rank := 0; rank < len(all) && err == nil; rank++ {
			all[rank], err = p.receive(0, gatherTag)
		}
		return all, err
	}
	all[0] = own
	for rank := 1; rank < len(all) && err == nil; rank++ {
		all[rank], err = p.receive(rank, gatherTag)
	}
	for i := len(all); i < len(all)*len(all) && err == nil; i++ {
		err = p.send(i/len(all), gatherTag, all[i%len(all)])
	}
	return all, err
}

// Spread returns what the first of some ranks has given. They must all call it, one call at a time.
func (p *Peers) Spread(ranks []int, packet []byte) (_ []byte, err error) {
	if p.Rank() != ranks[0] {
		return p.receive(ranks[0], gatherTag)
	}
	for _, rank := range ranks[1:] {
		err = cmp.Or(err, p.send(rank, gatherTag, packet))
	}
	return packet, err
}

// send sends a packet, whose length the receiver need not know. It is for one goroutine at a time with each rank and tag.
func (p *Peers) send(to, tag int, packet []byte) error {
	first := min(len(packet), headBytes-8)
	head := binary.LittleEndian.AppendUint64(make([]byte, 0, 8+first), uint64(len(packet)))
	posts := []Request{p.network.Send(to, tag, append(head, packet[:first]...))}
	for piece := range slices.Chunk(packet[first:], pieceBytes) {
		posts = append(posts, p.network.Send(to, tag, piece))
	}
	return waitAll(posts...)
}

func (p *Peers) receive(from, tag int) ([]byte, error) {
	head := make([]byte, headBytes)
	if err := p.network.Receive(from, tag, head).Wait(); err != nil {
		return nil, err
	}
	packet := make([]byte, binary.LittleEndian.Uint64(head))
	var posts []Request
	for piece := range slices.Chunk(packet[copy(packet, head[8:]):], pieceBytes) {
		posts = append(posts, p.network.Receive(from, tag, piece))
	}
	return packet, waitAll(posts...)
}

func waitAll(requests ...Request) (err error) {
	for _, r := range requests {
		err = cmp.Or(err, r.Wait())
	}
	return err
}

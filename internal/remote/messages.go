package remote

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
)

// What passes between a pair of devices, each under a tag of its own.
const (
	offerKind  = iota // the sender's note
	acceptKind        // the receiver's note
	dataKind
	pairKinds
)

// A note is what one end of a message tells the other: its tag and length, and then its failure, if any.
const (
	noteNumbers = 16
	noteBytes   = 240
)

// parcel is the memory at one end of a message, or of a part of one.
type parcel struct {
	peer int // a device of another rank
	data []byte
}

// Channel returns the rank and the tag for the data of a message between a local device and a peer, which goes out or comes in.
func (p *Peers) Channel(local, peer int, out bool) (rank, tag int) {
	rank = p.RankOf(peer)
	from, to := local, peer-p.firsts[rank]
	if !out {
		from, to = to, from
	}
	return rank, firstPairTag + (from*maxDevices+to)*pairKinds + dataKind
}

// Post begins to send or to receive a part of such a message.
func (p *Peers) Post(local, peer int, out bool, data []byte) Request {
	return p.post(local, peer, out, dataKind, data)
}

// post begins a send or a receive between a local device and a peer, for a message that goes out or comes in.
func (p *Peers) post(local, peer int, out bool, kind int, data []byte) Request {
	rank, tag := p.Channel(local, peer, out)
	tag += kind - dataKind
	if out != (kind == acceptKind) {
		return p.network.Send(rank, tag, data)
	}
	return p.network.Receive(rank, tag, data)
}

// Agree waits until the peers of a local device have come to a step, and tells them of its failure, which may be nil.
// It returns the messages of which neither end has failed, in an order that the ends share. The caller must move those
// even if there is an error, since the peers wait for them. The error is the device's failure from now on: the one given, or a sender's.
func (p *Peers) Agree(local int, sends, receives []device.Message, failure error) (out, in []device.Message, err error) {
	byTag := func(a, b device.Message) int { return cmp.Compare(a.Tag, b.Tag) }
	all := slices.Concat(sends, receives)
	slices.SortStableFunc(all[:len(sends)], byTag)
	slices.SortStableFunc(all[len(sends):], byTag)
	notes, posts := make([]byte, 2*len(all)*noteBytes), make([]Request, 0, 2*len(all))
	note := func(i int) []byte { return notes[i*noteBytes:][:noteBytes] }
	for i, m := range all {
		own, theirs, sending := note(2*i), note(2*i+1), i < len(sends)
		binary.LittleEndian.PutUint64(own, m.Tag)
		binary.LittleEndian.PutUint64(own[8:], uint64(m.Span.Bytes))
		if failure != nil {
			copy(own[noteNumbers:], fmt.Sprintf("device %d has failed: %s", p.firsts[p.Rank()]+local, describe(failure)))
		}
		if !sending {
			own, theirs = theirs, own
		}
		posts = append(posts, p.post(local, m.Peer, sending, offerKind, own), p.post(local, m.Peer, sending, acceptKind, theirs))
	}
	if err := waitAll(posts...); err != nil || failure != nil {
		return nil, nil, cmp.Or(failure, err)
	}
	for i, m := range all {
		own, theirs := note(2*i), note(2*i+1)
		switch text := strings.TrimRight(string(theirs[noteNumbers:]), "\x00"); {
		case text != "" && i < len(sends): // a receiver's failure does not spread to the sender
		case text != "":
			err = cmp.Or(err, errors.New(text))
		case !slices.Equal(own, theirs):
			err = cmp.Or(err, fmt.Errorf("the ends of a message of %d bytes differ, here and on device %d", m.Span.Bytes, m.Peer))
		case i < len(sends):
			out = append(out, m)
		default:
			in = append(in, m)
		}
	}
	return out, in, err
}

// AgreeAmong is Agree for a step of all devices of some ranks, once for each. It returns a failure if any of them has one.
func (p *Peers) AgreeAmong(ranks []int, failure error) error {
	var first, others []device.Message
	if p.Rank() != ranks[0] {
		first = []device.Message{{Peer: p.First(ranks[0])}}
	} else {
		for _, rank := range ranks[1:] {
			others = append(others, device.Message{Peer: p.First(rank)})
		}
	}
	_, _, err := p.Agree(0, first, others, failure)
	_, _, verdict := p.Agree(0, others, first, err)
	return cmp.Or(err, verdict)
}

// move sends and receives memory by the network. Two ends have the same lengths, in the same order.
func (p *Peers) move(local int, sends, receives []parcel) error {
	var posts []Request
	for i, end := range slices.Concat(receives, sends) {
		for piece := range slices.Chunk(end.data, pieceBytes) {
			posts = append(posts, p.post(local, end.peer, i >= len(receives), dataKind, piece))
		}
	}
	return waitAll(posts...)
}

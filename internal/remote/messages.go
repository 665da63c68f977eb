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
	offerKind = iota
	acceptKind
	dataKind
	pairKinds
)

// A note is what one end of a message tells the other: its tag and length, and then its failure, if any.
const (
	noteNumbers = 16
	noteBytes   = 240
)

// Parcel is the memory at one end of a message, or of a part of one.
type Parcel struct {
	Peer int // a device of another rank
	Data []byte
}

// Channel returns the rank and the tag for the data of a message between a local device and a peer, which goes out or comes in.
func (p *Peers) Channel(local, peer int, out bool) (rank, tag int) {
	rank = p.RankOf(peer)
	from, to := local, peer-p.firsts[rank]
	if !out {
		from, to = to, from
	}
	return rank, firstPairTag + (from*MaxDevices+to)*pairKinds + dataKind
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
// It returns the messages whose ends are both sound, in an order that the ends share; those must be moved, whatever the error.
// That is the device's failure from now on: the one given, or a sender's.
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
		case text != "" && i < len(sends):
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

// Move sends and receives memory by the network. Two ends have the same lengths, in the same order.
func (p *Peers) Move(local int, sends, receives []Parcel) error {
	var posts []Request
	for i, parcel := range slices.Concat(receives, sends) {
		for piece := range slices.Chunk(parcel.Data, pieceBytes) {
			posts = append(posts, p.post(local, parcel.Peer, i >= len(receives), dataKind, piece))
		}
	}
	return waitAll(posts...)
}

package exchange

import "github.com/xrepl-go/xrepl/internal/device"

const relayChunk = 32 << 20 // bytes of Go memory for a transfer by way of it

type relay struct {
	from, to int
	src, dst device.Span
}

// relay copies through Go memory, between devices that have no other route. As many messages as fit in a chunk are
// all asked for before the first is waited for, so the contributions to a sum cost the host one delay, not one each.
func (b *Batch) relay(relays []relay) error {
	for len(relays) > 0 && !b.fabric.dry {
		n, bytes := 1, relays[0].src.Bytes
		for ; n < len(relays) && bytes+relays[n].src.Bytes <= relayChunk; n++ {
			bytes += relays[n].src.Bytes
		}
		var err error
		if bytes > relayChunk {
			err = b.relayInChunks(relays[0])
		} else {
			err = b.relayAtOnce(relays[:n], make([]byte, bytes))
		}
		if err != nil {
			return err
		}
		relays = relays[n:]
	}
	return nil
}

// relayAtOnce leaves buffer, which has room for all the messages, to the receivers.
func (b *Batch) relayAtOnce(relays []relay, buffer []byte) error {
	arrived, at := make([]device.Event, len(relays)), int64(0)
	for i, r := range relays {
		src := b.fabric.Device(r.from)
		src.Download(buffer[at:][:r.src.Bytes], r.src)
		arrived[i], at = src.Record(), at+r.src.Bytes
	}
	for i, r := range relays {
		if err := b.fabric.Device(r.from).Finish(arrived[i]); err != nil {
			return err
		}
		b.fabric.Device(r.to).Upload(r.dst, buffer[:r.src.Bytes])
		buffer = buffer[r.src.Bytes:]
	}
	return nil
}

func (b *Batch) relayInChunks(r relay) error {
	dst, buffer := b.fabric.Device(r.to), make([]byte, relayChunk)
	for at := int64(0); at < r.src.Bytes; at += relayChunk {
		if at > 0 { // the buffer is still the last upload's
			if err := dst.Finish(dst.Record()); err != nil {
				return err
			}
		}
		part := func(s device.Span) device.Span {
			return device.Span{Buffer: s.Buffer, Offset: s.Offset + at, Bytes: min(relayChunk, s.Bytes-at)}
		}
		if err := b.relayAtOnce([]relay{{r.from, r.to, part(r.src), part(r.dst)}}, buffer); err != nil {
			return err
		}
	}
	return nil
}

// relayRuns is relay for elements that are scattered at an end, and that there is no room to pack.
func (b *Batch) relayRuns(l *link, size int) error {
	src, dst := b.fabric.Device(l.from), b.fabric.Device(l.to)
	for i := 0; i < len(l.boxes) && !b.fabric.dry; i++ {
		box := &l.boxes[i]
		message := make([]byte, box.Points()*size)
		eachRun(box, from, size, func(at int, run device.Span) { src.Download(message[at:][:run.Bytes], run) })
		if err := src.Finish(src.Record()); err != nil {
			return err
		}
		eachRun(box, to, size, func(at int, run device.Span) { dst.Upload(run, message[at:][:run.Bytes]) })
	}
	return nil
}

package exchange

import "github.com/xrepl-go/xrepl/internal/device"

const relayChunk = 32 << 20 // bytes of Go memory for a transfer by way of it

type relay struct {
	from, to int
	src, dst device.Span
}

// relay copies through Go memory, between devices that have no other route.
func (b *Batch) relay(r relay) error {
	src, dst := b.fabric.Device(r.from), b.fabric.Device(r.to)
	buffer := make([]byte, min(r.src.Bytes, relayChunk))
	for at := int64(0); at < r.src.Bytes; at += relayChunk {
		if at > 0 { // the buffer is still the last upload's
			if err := dst.Finish(dst.Record()); err != nil {
				return err
			}
		}
		bytes := min(relayChunk, r.src.Bytes-at)
		src.Download(buffer[:bytes], device.Span{Buffer: r.src.Buffer, Offset: r.src.Offset + at, Bytes: bytes})
		if err := src.Finish(src.Record()); err != nil {
			return err
		}
		dst.Upload(device.Span{Buffer: r.dst.Buffer, Offset: r.dst.Offset + at, Bytes: bytes}, buffer[:bytes])
	}
	return nil
}

// relayRuns is relay for elements that are scattered at an end, and that there is no room to pack.
func (b *Batch) relayRuns(l *link, size int) error {
	src, dst := b.fabric.Device(l.from), b.fabric.Device(l.to)
	for i := range l.boxes {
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

package exchange

import (
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Up to this many scattered elements are fetched one run at a time, which needs no kernel.
const fewPoints = 32

// Upload adds copies from Go memory to devices. Each piece's From is a place in data.
func (b *Batch) Upload(pieces []Piece, data []byte, t kernel.DType, why Purpose) {
	size := t.Size()
	b.queue(func() { b.fabric.ledger.step++ })
	for _, p := range pieces {
		box, d := p.box(), b.fabric.Device(p.To.Device)
		var message []byte
		if !b.fabric.dry {
			message = outgoing(data, &box, size)
		}
		b.queue(func() {
			if !b.fabric.dry {
				eachRun(&box, to, size, func(at int, run device.Span) { d.Upload(run, message[at:][:run.Bytes]) })
			}
			b.usedGoMemory(p.To.Device, device.Host, p.To.Device, box.Points()*size, why)
		})
	}
}

// outgoing returns the elements of data that a box reads, as one run.
func outgoing(data []byte, box *device.Box, size int) []byte {
	message := window(data, box, from, size)
	if message == nil {
		message = make([]byte, box.Points()*size)
		eachRun(box, from, size, func(at int, run device.Span) { copy(message[at:], data[run.Offset:][:run.Bytes]) })
	}
	return message
}

// Download adds copies from devices to Go memory, which holds them after Flush. Each piece's To is a place in data.
// From dry devices they are only counted, and data stays as it is.
func (b *Batch) Download(pieces []Piece, data []byte, t kernel.DType, why Purpose) {
	size := t.Size()
	b.queue(func() { b.fabric.ledger.step++ })
	for _, p := range pieces {
		box, d := p.box(), b.fabric.Device(p.From.Device)
		var message []byte
		if !b.fabric.dry {
			message = b.incoming(data, &box, size)
		}
		packed := b.pack(box, size)
		b.queue(func() {
			if !b.fabric.dry {
				eachRun(&packed, from, size, func(at int, run device.Span) { d.Download(message[at:][:run.Bytes], run) })
			}
			b.usedGoMemory(p.From.Device, p.From.Device, device.Host, box.Points()*size, why)
		})
	}
}

// incoming returns one run for the elements that a box writes, which are in data after Flush.
func (b *Batch) incoming(data []byte, box *device.Box, size int) []byte {
	if direct := window(data, box, to, size); direct != nil {
		return direct
	}
	message := make([]byte, box.Points()*size)
	b.arrivals = append(b.arrivals, func() {
		eachRun(box, to, size, func(at int, run device.Span) { copy(data[run.Offset:][:run.Bytes], message[at:]) })
	})
	return message
}

// pack returns box with its source made dense on the device, if that pays and there is room.
// A full device can so still be read, if slowly.
func (b *Batch) pack(box device.Box, size int) device.Box {
	src := box.Operands[from]
	if dense(&box, from) || box.Points() <= fewPoints || b.err != nil {
		return box
	}
	scratch := b.Scratch(src.Device, int64(box.Points()*size))
	if b.err != nil {
		b.err = nil
		return box
	}
	packed := device.Access{Device: src.Device, Buffer: scratch.Buffer, Strides: plan.RowMajor(box.Shape)}
	b.copyAll(map[int][]device.Box{src.Device: {Piece{box.Shape, packed, src}.box()}}, size)
	return device.Box{Shape: box.Shape, Operands: []device.Access{box.Operands[to], packed}}
}

func (b *Batch) usedGoMemory(on, from, to, bytes int, why Purpose) {
	if b.awaited == nil {
		b.awaited = map[int]bool{}
	}
	b.awaited[on] = true
	b.fabric.ledger.moved(from, to, int64(bytes), why)
}

// window returns the bytes of data at one end of a box, or nil unless they are a single run.
func window(data []byte, box *device.Box, end, size int) []byte {
	if !dense(box, end) {
		return nil
	}
	return data[box.Operands[end].Offset*size:][:box.Points()*size]
}

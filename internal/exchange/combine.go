package exchange

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// CanRead reports whether a kernel on one device can load from the buffers of another.
func (f *Fabric) CanRead(on, from int) bool {
	return on == from || f.Device(on).RouteFrom(from) == device.Direct
}

// CanRead is Fabric.CanRead.
func (b *Batch) CanRead(on, from int) bool { return b.fabric.CanRead(on, from) }

// Combine is Move, and then some kernels, as one step. Each runs where its output lies, and may load elements of
// dtype t from the peers that CanRead allows. Those count as transfers, though they are never stored on the way.
// No kernel may read what one on another device writes.
func (b *Batch) Combine(pieces []Piece, launches []*device.Launch, t kernel.DType, why Purpose) {
	if len(launches) == 0 || b.err != nil {
		b.Move(pieces, t, why)
		return
	}
	loads := peerLoads(launches)
	b.move(linksOf(pieces), loads, t.Size(), why)
	b.queue(func() { b.order(loads, func(l *link) (int, int) { return l.from, l.to }) })
	for _, l := range launches {
		b.add(launch{Launch: l, on: l.Boxes[0].Operands[kernel.Output].Device, counted: true, combines: &why})
	}
	b.queue(func() { b.order(loads, func(l *link) (int, int) { return l.to, l.from }) })
}

// peerLoads returns what the launches read of other devices.
func peerLoads(launches []*device.Launch) []*link {
	var loads []Piece
	for _, l := range launches {
		for _, box := range l.Boxes {
			for _, operand := range box.Operands[kernel.Output+1:] {
				loads = append(loads, Piece{Shape: box.Shape, To: box.Operands[kernel.Output], From: operand})
			}
		}
	}
	return linksOf(slices.DeleteFunc(loads, func(p Piece) bool { return p.From.Device == p.To.Device }))
}

package exchange

import (
	"errors"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// outcome is what a batch is to write, and how far it got.
type outcome struct {
	writes []write
	final  bool // no later batch of the operation adds to those writes
	began  bool // the latest Flush has queued some work
	cut    bool // and has stopped before the end of it
}

// Writes notes that the batch, or a later one of the operation, writes regions of a buffer. Nil stands for all of it.
func (b *Batch) Writes(lease *device.Lease, regions plan.Set) {
	if lease.Buffer != 0 {
		b.writes = append(b.writes, write{device: lease.Device, lease: lease.Serial, regions: regions})
	}
}

// Final says that no later batch adds to this one's writes, so that a failure of a later one spoils none of them.
func (b *Batch) Final() { b.final = true }

// Queued reports whether the latest Flush has queued some of its work, and whether all.
func (b *Batch) Queued() (some, all bool) { return b.began, b.began && !b.cut }

// Confirm flushes the batch, and fails it unless a device's work is sure to succeed.
func (b *Batch) Confirm(on int) {
	if b.Flush() == nil {
		b.err = b.fabric.Confirm(on)
	}
}

// conclude enters the writes in the fabric's log, if they are to be kept.
func (b *Batch) conclude(keep bool) {
	f := b.fabric
	if _, full := errors.AsType[*device.FullError](b.err); b.err != nil && !full {
		f.Doubt()
	}
	if first := len(f.log); keep {
		for i := 0; i < len(b.writes) && b.cut; i++ {
			b.writes[i].until = never
		}
		if f.log = append(f.log, b.writes...); b.final {
			f.seal(first)
		}
	}
	b.outcome = outcome{writes: b.writes[:0]}
}

package exchange

import "github.com/xrepl-go/xrepl/internal/device"

// Collects reports whether the devices have collectives of their own.
func (f *Fabric) Collects() bool {
	c, ok := f.Device(0).(device.Collector)
	return ok && c.Collects()
}

// Collect adds such a collective, with a part for each device. Which way its bytes take is the carrier's secret, so
// the ledger gets one step with those of a ring, which are the fewest.
func (b *Batch) Collect(parts []device.Collective, why Purpose) {
	b.queue(func() {
		b.fabric.ledger.step++
		for id, part := range parts {
			b.fabric.Device(id).(device.Collector).Collect(part)
			if bytes := ringLoad(part, id, len(parts)); bytes > 0 {
				b.fabric.queued(id, launchWork+float64(bytes))
				b.fabric.ledger.moved(id, (id+1)%len(parts), bytes, why)
			}
		}
	})
}

// ringLoad returns the bytes that one of n ranks sends to the next.
func ringLoad(c device.Collective, rank, n int) int64 {
	block, others := max(c.In.Bytes, c.Out.Bytes), int64(n-1)
	switch {
	case c.Pattern == device.AllReduce:
		size := int64(c.Type.Size())
		return (2*others*block/size + int64(rank)) / int64(n) * size
	case c.Pattern == device.ReduceScatter || c.Pattern == device.AllGather:
		return block / int64(n) * others
	case c.Pattern == device.Reduce && rank == c.Root, c.Pattern == device.Broadcast && (rank+1)%n == c.Root:
		return 0
	}
	return block
}

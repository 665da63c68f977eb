package exchange

import "github.com/xrepl-go/xrepl/internal/device"

// Collects reports whether a group has collectives of its own.
func (f *Fabric) Collects(g device.Group) bool {
	c, ok := f.Device(0).(device.Collector)
	return ok && c.Collects(g)
}

// Collect adds such a collective for each group, with the parts of the devices by their IDs. Which way its bytes take
// is the carrier's secret, so the ledger gets one step with those of a ring, which are the fewest.
func (b *Batch) Collect(groups []device.Group, parts []device.Collective, why Purpose) {
	b.queue(func() {
		b.fabric.ledger.step++
		for _, g := range groups {
			members := g.Members(len(parts))
			for rank, id := range members {
				b.fabric.Device(id).(device.Collector).Collect(g, parts[id])
				if bytes := ringLoad(parts[id], rank, len(members)); bytes > 0 {
					b.fabric.queued(id, launchWork+float64(bytes))
					b.fabric.ledger.moved(id, members[(rank+1)%len(members)], bytes, why)
				}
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

package exchange

// Weigh tells the pacer how much work a routine of the batch is, in nodes of a kernel at one point each.
// The host then does not run far ahead of a loop of such routines.
func (b *Batch) Weigh(on int, work float64) {
	b.queue(func() { b.fabric.queued(on, launchWork+work) })
}

package device

import (
	"slices"
	"weak"
)

// maxReviews bounds the collections that a stand-in spends on telling what is needed from what is only not collected yet.
const maxReviews = 16

// StandIn returns a budget for stand-ins of b's devices that has made the same loans, without those that nothing refers to.
// b must rest until that is discarded. It is left with its buffers, its use and its peaks as they were.
func (b *Budget) StandIn(devices ...Device) *Budget {
	b.harvest(true)
	s := NewBudget(devices...)
	s.loans, s.vacant, s.inherited = make([]loan, len(b.loans)), append(s.vacant, b.vacant...), map[*Lease]Buffer{}
	for i := range b.loans {
		l := &b.loans[i]
		if l.pool == nil {
			continue
		}
		if l.recent != nil { // which would keep it alive
			l.holder, l.recent = weak.Make(l.recent), nil
		}
		s.loans[i] = loan{pool: s.pool(l.pool.Info().ID), buffer: l.buffer, bytes: l.bytes, holder: l.holder, inherited: true}
		s.loans[i].pool.InUse += l.bytes
	}
	s.Collect()
	s.reviews = maxReviews
	for _, p := range s.pools {
		p.most = p.InUse
	}
	return s
}

// Twin returns a lease that takes the place of an inherited one, which is then neither changed nor kept count of.
func (b *Budget) Twin(lease *Lease) *Lease {
	if lease == nil || lease.Buffer == 0 {
		return lease
	}
	twin, l := new(*lease), &b.loans[lease.loan]
	l.recent, l.inherited = twin, false
	return twin
}

// Discard ends a stand-in. The inherited leases that it has taken back are their holders' again.
func (b *Budget) Discard() {
	b.harvest(true)
	for lease, buffer := range b.inherited {
		lease.Buffer = buffer
	}
}

// Review readies a stand-in for an operation, so that Most leaves out what has died before it. After the first few
// it no longer collects, and leaves out all that earlier operations have leased since the last collection.
func (b *Budget) Review() {
	if b.reviews > 0 && slices.ContainsFunc(b.pools, func(p *pool) bool { return p.InUse > p.liveBytes }) {
		b.reviews--
		b.Collect()
	}
	for _, p := range b.pools {
		p.doubtful = p.InUse - p.liveBytes
	}
}

// Conclude has Most count all that is alive now, some of which Review may have left out.
func (b *Budget) Conclude() {
	if b.reviews == 0 {
		b.Collect()
	}
}

// Most returns the most bytes that were known to be needed on a device at once.
func (b *Budget) Most(device int) int64 { return max(b.pool(device).most, b.pool(device).liveBytes) }

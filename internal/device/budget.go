package device

import (
	"cmp"
	"errors"
	"fmt"
	"weak"
)

const (
	granule = 64 // bytes; leases are whole multiples of it
	// A pool runs the collector when it has grown by what was live, but by no less than minGrowth or a
	// 20th of its limit. A GPU fills a 20th of its memory in about the time that a collection takes.
	minGrowth = 256 << 20
	// Many small leases call for a collection too. They are counted in rounds, beyond twice those that were live:
	// after one round a collection starts in the background, and after maxRounds it is waited for.
	// A round is minLeases, or more where Go's heap makes collections slow.
	minLeases, maxRounds = 2560, 3
	scannedPerLease      = 2 << 10 // bytes of that heap
)

// Lease is a buffer that stays its holder's until it is released, or until nothing refers to the lease.
type Lease struct {
	Device int
	Buffer Buffer
	Bytes  int64
	Serial uint64 // tells it from the budget's other leases, those of the same buffer too
	Owner  any    // what the holder wants to find again through Budget.Leases, or nil
	loan   int    // its place in the budget's list
}

// Usage is a device's memory in bytes.
type Usage struct {
	InUse  int64 // in leases
	Cached int64 // kept for the next lease
	Peak   int64 // the most that the two together have been
	Limit  int64
}

// Budget lends the memory of a machine's devices, within their limits. It is not safe for several goroutines.
//
// A buffer may be lent again as soon as it is released, since all later work on it joins the same queue.
// Whoever lets a peer read a buffer therefore makes its device wait for that peer.
type Budget struct {
	// BeforeCollecting, if set, is called before each collection, to let go of what is held only to save time.
	BeforeCollecting func()

	pools      []*pool // by device, from Host on
	serial     uint64  // of the latest lease
	loans      []loan
	vacant     []int             // places among the loans
	handed     []handover        // to the collection under way
	liveLeases int               // after the last collection
	round      int               // the leases that make one
	reviews    int               // of a stand-in: the collections that Review has left
	inherited  map[*Lease]Buffer // of a stand-in: the real leases that it has taken back
	collecting chan struct{}     // closed when a collection in the background ends; nil once it has been swept
}

// loan is what the budget knows of a lease. A weak pointer is costly, and most scratch is released before
// it would be of use, so the lease itself is held until a collection begins.
type loan struct {
	pool   *pool // nil in a vacant place
	buffer Buffer
	bytes  int64
	recent *Lease
	holder weak.Pointer[Lease]

	inherited bool // by a stand-in, from the real budget
}

// handover is a recent lease on its way to being held weakly.
type handover struct {
	loan   int
	lease  *Lease
	holder weak.Pointer[Lease]
}

// NewBudget returns the budget of those devices.
func NewBudget(devices ...Device) *Budget {
	// The longer first round stocks the buffers that later ones lend while their collections run.
	b := &Budget{round: minLeases * 3 / 2}
	for _, d := range devices {
		info := d.Info()
		for len(b.pools) <= info.ID-Host {
			b.pools = append(b.pools, &pool{})
		}
		*b.pool(info.ID) = pool{Device: d, Usage: Usage{Limit: info.Memory}, cache: map[int64]*[]Buffer{}}
	}
	return b
}

func (b *Budget) pool(device int) *pool { return b.pools[device-Host] }

// Usage returns a device's use of memory.
func (b *Budget) Usage(device int) Usage { return b.pool(device).Usage }

// Full returns the error for a device that has no room for bytes.
func (b *Budget) Full(device int, bytes int64) *FullError {
	p := b.pool(device)
	return &FullError{device, p.Info().Name, bytes, p.Limit - p.InUse, p.Limit}
}

// Lease lends a buffer of at least bytes, which is more than zero. Without room, the error is a *FullError.
func (b *Budget) Lease(device int, bytes int64) (*Lease, error) {
	p := b.pool(device)
	bytes = (bytes + granule - 1) / granule * granule
	if b.crowded(1) {
		if b.harvest(b.crowded(maxRounds)); b.crowded(1) {
			b.start()
		}
	}
	buffer := p.reuse(bytes)
	if buffer == 0 {
		var err error
		if buffer, err = b.procure(p, bytes); errors.Is(err, ErrNoRoom) {
			return nil, b.Full(device, bytes)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Info().Name, err)
		}
	}
	b.serial++
	lease := &Lease{Device: device, Buffer: buffer, Bytes: bytes, Serial: b.serial, loan: len(b.loans)}
	if last := len(b.vacant) - 1; last >= 0 {
		lease.loan, b.vacant = b.vacant[last], b.vacant[:last]
	} else {
		b.loans = append(b.loans, loan{})
	}
	b.loans[lease.loan] = loan{pool: p, buffer: buffer, bytes: bytes, recent: lease}
	p.InUse += bytes
	p.Peak, p.most = max(p.Peak, p.InUse+p.Cached), max(p.most, p.InUse-p.doubtful)
	return lease, nil
}

// procure returns a buffer of a size that the cache lacks.
func (b *Budget) procure(p *pool, bytes int64) (Buffer, error) {
	b.harvest(p.due(bytes))
	if buffer := p.reuse(bytes); buffer != 0 {
		return buffer, nil
	}
	if p.due(bytes) {
		b.Collect()
	}
	buffer, err := p.take(bytes)
	if errors.Is(err, ErrNoRoom) && p.InUse+bytes <= p.Limit {
		// The hardware is shared, with other devices of ours too.
		b.Collect()
		b.Empty()
		return p.take(bytes)
	}
	return buffer, err
}

// Release takes a lease back at once. A nil lease, or one without a buffer, is ignored.
func (b *Budget) Release(lease *Lease) {
	if lease != nil && lease.Buffer != 0 {
		if b.loans[lease.loan].inherited {
			b.inherited[lease] = lease.Buffer
		}
		b.takeBack(lease.loan)
		lease.Buffer = 0
	}
}

func (b *Budget) takeBack(at int) {
	l := &b.loans[at]
	l.pool.keep(l.buffer, l.bytes)
	*l, b.vacant = loan{}, append(b.vacant, at)
}

// Leases returns those that are out, with any that have died since the last collection.
func (b *Budget) Leases() (leases []*Lease) {
	b.harvest(true)
	for _, l := range b.loans {
		if lease := cmp.Or(l.recent, l.holder.Value()); lease != nil {
			leases = append(leases, lease)
		}
	}
	return leases
}

// Empty gives the cached buffers back to their devices.
func (b *Budget) Empty() {
	for _, p := range b.pools {
		p.trim(0)
	}
}

// Filling reports whether a device has lent, since the last collection, as much as half of what it has left.
func (b *Budget) Filling(device int) bool {
	p := b.pool(device)
	return 2*(p.InUse-p.liveBytes) > p.Limit-p.InUse
}

// crowded reports whether so many rounds of leases are out, beyond twice those that were live.
func (b *Budget) crowded(rounds int) bool {
	return len(b.loans)-len(b.vacant) >= 2*b.liveLeases+rounds*b.round
}

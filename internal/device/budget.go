package device

import (
	"errors"
	"fmt"
	"runtime"
	"weak"
)

const (
	granule = 64 // bytes; leases are whole multiples of it
	// A pool runs the collector when it has grown by what was live, but by no less than minGrowth or a
	// 20th of its limit, and when it has lent minLeases more buffers than twice those that were live.
	// A GPU fills a 20th of its memory in about the time that a collection takes.
	minGrowth = 256 << 20
	minLeases = 4096
)

// Lease is a buffer that stays its holder's until it is released, or until nothing refers to the lease.
type Lease struct {
	Device int
	Buffer Buffer
	Bytes  int64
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
	pools      map[int]*pool
	collecting chan struct{} // closed when a collection in the background ends; nil once it has been swept
}

type pool struct {
	Device
	Usage
	lent       map[Buffer]loan
	cache      map[int64][]Buffer // by size
	liveBytes  int64              // after the last collection
	liveLeases int
	examined   int64 // in use when that collection began
}

type loan struct {
	holder weak.Pointer[Lease]
	bytes  int64
}

// NewBudget returns the budget of those devices.
func NewBudget(devices ...Device) *Budget {
	b := &Budget{pools: map[int]*pool{}}
	for _, d := range devices {
		b.pools[d.Info().ID] = &pool{
			Device: d, Usage: Usage{Limit: d.Info().Memory}, lent: map[Buffer]loan{}, cache: map[int64][]Buffer{},
		}
	}
	return b
}

// Usage returns a device's use of memory.
func (b *Budget) Usage(device int) Usage { return b.pools[device].Usage }

// Full returns the error for a device that has no room for bytes.
func (b *Budget) Full(device int, bytes int64) *FullError {
	p := b.pools[device]
	return &FullError{device, p.Info().Name, bytes, p.Limit - p.InUse, p.Limit}
}

// Lease lends a buffer of at least bytes, which is more than zero. Without room, the error is a *FullError.
func (b *Budget) Lease(device int, bytes int64) (*Lease, error) {
	p := b.pools[device]
	bytes = (bytes + granule - 1) / granule * granule
	if len(p.cache[bytes]) == 0 {
		b.harvest(p.due(bytes))
	}
	if len(p.cache[bytes]) == 0 && p.due(bytes) {
		b.Collect()
	}
	buffer, err := p.take(bytes)
	if errors.Is(err, ErrNoRoom) && p.InUse+bytes <= p.Limit {
		// The hardware is shared, with other devices of ours too.
		b.Collect()
		b.Empty()
		buffer, err = p.take(bytes)
	}
	if errors.Is(err, ErrNoRoom) {
		return nil, b.Full(device, bytes)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Info().Name, err)
	}
	lease := &Lease{device, buffer, bytes}
	p.lent[buffer] = loan{weak.Make(lease), bytes}
	p.InUse += bytes
	p.Peak = max(p.Peak, p.InUse+p.Cached)
	return lease, nil
}

// Release takes a lease back at once. A nil lease, or one without a buffer, is ignored.
func (b *Budget) Release(lease *Lease) {
	if lease != nil && lease.Buffer != 0 {
		b.pools[lease.Device].takeBack(lease.Buffer)
		lease.Buffer = 0
	}
}

// Collect takes back every lease that nothing refers to. Cleanups and finalizers would be too late:
// they often have not run when the collector returns.
func (b *Budget) Collect() {
	b.harvest(true)
	b.examine()
	runtime.GC()
	b.sweep()
}

// Anticipate starts a collection in the background if much has been lent since the last. A caller that is
// about to wait for the devices calls it, so that they need not stand idle for a collection afterwards.
func (b *Budget) Anticipate() {
	b.harvest(false)
	var grown int64
	for _, p := range b.pools {
		grown += p.InUse - p.liveBytes
	}
	if grown < minGrowth || b.collecting != nil {
		return
	}
	b.examine()
	done := make(chan struct{})
	b.collecting = done
	go func() {
		runtime.GC()
		close(done)
	}()
}

// harvest sweeps after a collection in the background, if it has ended or is to be waited for.
func (b *Budget) harvest(wait bool) {
	if wait && b.collecting != nil {
		<-b.collecting
	}
	select {
	case <-b.collecting:
		b.collecting = nil
		b.sweep()
	default:
	}
}

func (b *Budget) examine() {
	for _, p := range b.pools {
		p.examined = p.InUse
	}
}

func (b *Budget) sweep() {
	for _, p := range b.pools {
		for buffer, l := range p.lent {
			if l.holder.Value() == nil {
				p.examined -= l.bytes
				p.takeBack(buffer)
			}
		}
		p.liveBytes, p.liveLeases = min(max(p.examined, 0), p.InUse), len(p.lent)
	}
}

// Empty gives the cached buffers back to their devices.
func (b *Budget) Empty() {
	for _, p := range b.pools {
		p.trim(0)
	}
}

// Filling reports whether a device has lent, since the last collection, as much as half of what it has left.
func (b *Budget) Filling(device int) bool {
	p := b.pools[device]
	return 2*(p.InUse-p.liveBytes) > p.Limit-p.InUse
}

func (p *pool) allowance() int64 { return max(p.liveBytes, minGrowth, p.Limit/20) }

func (p *pool) due(bytes int64) bool {
	return p.InUse+bytes > p.Limit || p.InUse-p.liveBytes >= p.allowance() || len(p.lent) >= 2*p.liveLeases+minLeases
}

func (p *pool) take(bytes int64) (Buffer, error) {
	if cached := p.cache[bytes]; len(cached) > 0 {
		p.cache[bytes] = cached[:len(cached)-1]
		p.Cached -= bytes
		return cached[len(cached)-1], nil
	}
	if p.InUse+bytes > p.Limit {
		return 0, ErrNoRoom
	}
	p.trim(min(p.allowance(), p.Limit-p.InUse-bytes))
	return p.Alloc(bytes)
}

func (p *pool) takeBack(buffer Buffer) {
	bytes := p.lent[buffer].bytes
	delete(p.lent, buffer)
	p.cache[bytes] = append(p.cache[bytes], buffer)
	p.InUse, p.Cached = p.InUse-bytes, p.Cached+bytes
	p.liveBytes = min(p.liveBytes, p.InUse)
}

// trim frees cached buffers until at most keep bytes are left.
func (p *pool) trim(keep int64) {
	for bytes, cached := range p.cache {
		if p.Cached <= keep {
			return
		}
		for len(cached) > 0 && p.Cached > keep {
			p.Free(cached[len(cached)-1])
			cached, p.Cached = cached[:len(cached)-1], p.Cached-bytes
		}
		if p.cache[bytes] = cached; len(cached) == 0 {
			delete(p.cache, bytes)
		}
	}
}

package device

import (
	"runtime"
	"runtime/metrics"
	"weak"
)

// Collect takes back every lease that nothing refers to. Cleanups and finalizers would be too late:
// they often have not run when the collector returns.
func (b *Budget) Collect() {
	b.harvest(true)
	b.examine()
	collect(b.handed)
	b.sweep()
}

// Anticipate starts a collection in the background if a third of what calls for one has been lent. A caller
// that is about to wait for the devices calls it, so that they need not stand idle for a collection afterwards.
func (b *Budget) Anticipate() {
	b.harvest(false)
	var grown, due int64
	for _, p := range b.pools {
		if p.InUse > p.liveBytes {
			grown, due = grown+p.InUse-p.liveBytes, due+min(p.allowance(), p.Limit-p.liveBytes)
		}
	}
	if grown >= max(minGrowth, due/3) {
		b.start()
	}
}

// AwaitCollection waits for a collection in the background, if there is one, and takes back the leases that it has found dead.
func (b *Budget) AwaitCollection() { b.harvest(true) }

// start begins a collection in the background, unless there is one.
func (b *Budget) start() {
	if b.collecting != nil {
		return
	}
	b.examine()
	done, handed := make(chan struct{}), b.handed
	b.collecting = done
	go func() {
		collect(handed)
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

// examine leaves the leases to the collection that is about to begin.
func (b *Budget) examine() {
	if b.BeforeCollecting != nil {
		b.BeforeCollecting()
	}
	for _, p := range b.pools {
		p.examined = p.InUse
	}
	for i := range b.loans {
		if l := &b.loans[i]; l.recent != nil {
			b.handed, l.recent = append(b.handed, handover{loan: i, lease: l.recent}), nil
		}
	}
}

// collect lets go of the leases, and runs the collector.
func collect(handed []handover) {
	for i := range handed {
		h := &handed[i]
		h.holder, h.lease = weak.Make(h.lease), nil
	}
	runtime.GC()
}

// sweep takes back the leases that a collection has found dead, and notes how much is live.
func (b *Budget) sweep() {
	for _, h := range b.handed {
		if l := &b.loans[h.loan]; l.pool != nil && l.recent == nil { // or else it was released meanwhile
			l.holder = h.holder
		}
	}
	clear(b.handed)
	b.handed = b.handed[:0]
	b.liveLeases, b.round = 0, max(minLeases, int(scannedBytes()/scannedPerLease))
	for i := range b.loans {
		switch l := &b.loans[i]; {
		case l.pool == nil || l.recent != nil:
		case l.holder.Value() == nil:
			l.pool.examined -= l.bytes
			b.takeBack(i)
		default:
			b.liveLeases++
		}
	}
	for _, p := range b.pools {
		p.liveBytes = min(max(p.examined, 0), p.InUse)
		p.doubtful = min(p.doubtful, p.InUse-p.liveBytes)
	}
}

// scannedBytes returns how much memory a collection has to look through.
func scannedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/scan/total:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

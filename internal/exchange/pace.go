package exchange

import (
	"sync"
	"time"
)

// Queueing work is far quicker than doing it. Left alone, an endless loop would queue hours of it in a
// second, and Ctrl-C could not call that back. So the work is cut into stretches of about stretchTime,
// and the host stays at most two of them ahead: enough that the devices never wait for it.
const (
	stretchTime = 25 * time.Millisecond
	minStretch  = 1 << 24 // units of work
	launchWork  = 1 << 12 // what any launch costs; beyond that, one unit is one node at one point
	maxSpeedUp  = 4       // a stretch may pass quickly only because it was not waited for
)

type pacer struct {
	now      func() time.Time
	work     float64      // queued in this stretch
	before   float64      // and in the one before
	previous func() error // waits for that one

	mu      sync.Mutex // the rest changes after a wait, which holds no other lock
	stretch float64    // the work at which a stretch ends
	began   time.Time
}

// keep ends the stretch if it is long enough, and then returns the wait that keeps the pace; else nil.
// mark returns a wait for all the work queued so far.
func (p *pacer) keep(mark func() (wait func() error)) (wait func()) {
	if p.work < minStretch {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.work < p.stretch {
		return nil
	}
	earlier, work, before := p.previous, p.work, p.before
	p.previous, p.work, p.before = mark(), 0, work
	return func() {
		if earlier != nil {
			_ = earlier() // a failure is left to the next operation
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		now := p.now()
		// While the host waits for the devices, it is the stretch before this one that they have just done.
		p.stretch = min(maxSpeedUp*work, before*float64(stretchTime)/float64(max(now.Sub(p.began), 1)))
		p.began = now
	}
}

// Pace returns what to wait for when the devices are far behind, or nil. The wait needs no lock.
func (f *Fabric) Pace() (wait func()) { return f.pacer.keep(f.Mark) }

package exchange

import "time"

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
	now           func() time.Time
	work, stretch float64 // queued in this stretch, and at which it ends
	before        float64 // queued in the stretch before
	began         time.Time
	previous      func() error // waits for the stretch before this one
}

// keep ends the stretch if it is long enough. mark returns a wait for all the work queued so far.
func (p *pacer) keep(mark func() (wait func() error)) {
	if p.work < max(p.stretch, minStretch) {
		return
	}
	earlier := p.previous
	if p.previous = mark(); earlier != nil {
		_ = earlier() // a failure sticks to its device, and whoever reads from that is told
	}
	now := p.now()
	// While the host waits for the devices, it is the stretch before this one that they have just done.
	p.stretch = min(maxSpeedUp*p.work, p.before*float64(stretchTime)/float64(max(now.Sub(p.began), 1)))
	p.work, p.before, p.began = 0, p.work, now
}

package exchange

import (
	"testing"
	"time"
)

// The clock is simulated: the host takes 10 µs to queue an operation, and the device takes longer to do it.
func TestTheHostStaysALittleAheadOfTheDevices(t *testing.T) {
	for _, c := range []struct {
		work float64       // of an operation, as the pacer is told it
		each time.Duration // what the device takes for one
	}{{1 << 30, time.Millisecond}, {1 << 22, 5 * time.Millisecond}, {1 << 28, 300 * time.Millisecond}, {1 << 16, 50 * time.Microsecond}} {
		host := time.Unix(1, 0)
		done, idle := host, time.Duration(0) // when the device will have done all that is queued, and how long it had nothing to do
		p := pacer{now: func() time.Time { return host }}
		for range 20000 {
			if host = host.Add(10 * time.Microsecond); done.Before(host) {
				done, idle = host, idle+host.Sub(done)
			}
			done, p.work = done.Add(c.each), p.work+c.work
			wait := p.keep(func() func() error {
				mark := done
				return func() error {
					if mark.After(host) {
						host = mark
					}
					return nil
				}
			})
			if wait != nil {
				wait()
			}
			if ahead := done.Sub(host); ahead > max(2*c.each, 100*time.Millisecond) {
				t.Fatalf("with operations of %v, the host is %v ahead", c.each, ahead)
			}
		}
		if idle > time.Millisecond {
			t.Errorf("with operations of %v, the device was idle for %v", c.each, idle)
		}
	}
}

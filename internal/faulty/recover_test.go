package faulty_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// Acquire leaves each home its buffer, so these operations need no new memory on the lost device.
func TestAnArrayNeverMovesBackIntoItsHomeOnALostDevice(t *testing.T) {
	for name, move := range map[string]func(a *xp.Array){
		"Acquire": func(a *xp.Array) { a.Slice("2:4").Acquire(1) },
		"Evict":   func(a *xp.Array) { a.Acquire(xp.Host).Evict(xp.Host) },
		"Set":     func(a *xp.Array) { a.Set([]int{5, 4, 3, 2, 1, 0}) },
	} {
		for _, route := range routes {
			r := install(t, route, roomy)
			a := xp.Arange(6).Acquire(0)
			r.devices[1].Lose()
			_ = xp.Try(xp.Sync)
			if err := xp.Try(func() { move(a) }); err == nil || !strings.Contains(err.Error(), "is lost for good") {
				t.Errorf("%s by route %d is not refused: %v", name, route, err)
			}
			if got, err := read(a); !slices.Equal(got, []float64{0, 1, 2, 3, 4, 5}) {
				t.Errorf("after %s by route %d the array is %v (%v)", name, route, got, err)
			}
		}
	}
}

func TestEvictComputesOnHostWhatWasPendingOnALostDevice(t *testing.T) {
	r := install(t, device.Direct, roomy)
	pending := xp.Arange(6).Fetch(xp.Host).Mul(2)
	r.devices[1].Lose()
	_ = xp.Try(xp.Sync)
	var got []int
	if err := xp.Try(func() { got = pending.Evict(1).Ints() }); !slices.Equal(got, []int{0, 2, 4, 6, 8, 10}) {
		t.Errorf("the array is %v (%v)", got, err)
	}
}

// This is meant for the race detector.
func TestGoroutinesRecoverFromEachOthersFailures(t *testing.T) {
	r := install(t, device.Direct, roomy)
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			for i := range 50 {
				if worker == 0 {
					r.Arm(1+i%20, passing[i%len(passing)])
				}
				var sum int
				err := xp.Try(func() {
					a := xp.Arange(12).Eval()
					doubled := a.Mul(2)
					a.Slice("1:").Set(a.Slice(":-1"))
					xp.Sync()
					sum = doubled.Add(a).Sum().Int()
				})
				if err == nil && sum != 132+55 {
					t.Errorf("the sum is %d, want %d", sum, 132+55)
				}
			}
		})
	}
	workers.Wait()
	r.Disarm()
	_ = xp.Try(xp.Sync) // the last failure, unless a worker has had it
	if bytes := r.leaks(); bytes != 0 {
		t.Errorf("%d bytes have leaked", bytes)
	}
}

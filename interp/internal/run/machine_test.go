package run

import (
	"errors"
	"testing"
	"time"
)

func TestAWaitThatAStoppedGoroutineEndsDoesNotReturn(t *testing.T) {
	m, cause, ranOn := NewMachine(nil), errors.New("stop"), make(chan bool, 1)
	err := m.Run(func() {
		returned := false
		defer func() { ranOn <- returned }()
		current, unwound := m.epoch.Load(), make(chan struct{})
		m.Crew().Go(func() {
			defer close(unwound)
			current.cancel(cause) // as far as Stop may have come when a goroutine wakes
			panic(current.stop())
		})
		m.Block(func() { <-unwound })
		returned = true
	})
	if returned := <-ranOn; returned || !errors.Is(err, cause) {
		t.Errorf("the wait returned: %v; the run ended with %v", returned, err)
	}
}

// lateHost lets the main goroutine end, and holds up the search for a deadlock until the next one is due.
type lateHost struct{ released chan struct{} }

func (lateHost) Stopped(error) {}

func (h lateHost) Expecting() bool {
	select {
	case <-h.released:
		return false
	default:
	}
	close(h.released)
	time.Sleep(watchEvery + watchEvery/5)
	return true
}

func TestARunThatHasEndedIsNoDeadlock(t *testing.T) {
	for range 10 { // its end and the next search are both due, and either may be seen first
		m, released, never := NewMachine(nil), make(chan struct{}), make(chan struct{})
		m.Serve(lateHost{released})
		m.WatchForDeadlock()
		err := m.Run(func() {
			m.Crew().Go(func() { m.Block(func() { <-never }) })
			m.Block(func() { <-released })
		})
		if close(never); err != nil {
			t.Fatal(err)
		}
	}
}

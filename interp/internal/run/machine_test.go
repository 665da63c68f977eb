package run

import (
	"errors"
	"testing"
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

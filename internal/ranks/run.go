package ranks

import (
	"fmt"
	"sync"
	"time"

	"github.com/xrepl-go/xrepl/internal/call"
)

// unwinding is how long Run waits, after a failure, for ranks that have not ended. One may be blocked
// for ever on something that the failed rank would have done.
var unwinding = time.Second

// Run calls f for each of size ranks, side by side. It returns nil when all have returned, or else their failure.
func Run[T any](size int, f func(*Seat[T])) *Failure {
	w, seats := newWorld[T](size, true)
	mu.Lock()
	live[w] = true
	mu.Unlock()

	var ranks sync.WaitGroup
	for _, s := range seats {
		ranks.Go(func() { s.serve(f) })
	}
	ended := make(chan struct{})
	go func() {
		ranks.Wait()
		close(ended)
	}()
	w.await(ended)

	mu.Lock()
	defer mu.Unlock()
	delete(live, w)
	return w.doom
}

// await waits until all ranks have ended. After a failure or an interrupt, it waits only for a while.
func (w *world[T]) await(ended <-chan struct{}) {
	select {
	case <-ended:
		return
	case <-w.failed:
	}
	patience := time.After(unwinding)
	select {
	case <-ended:
		return
	case <-patience:
		return
	case <-w.stopped:
	}
	select {
	case <-ended:
	case <-time.After(afterInterrupt):
	}
}

// serve is the goroutine of one rank.
func (s *Seat[T]) serve(f func(*Seat[T])) {
	returned := false
	defer func() {
		switch value := recover(); {
		case value != nil:
			cause, _ := value.(error)
			text := call.Text(value)
			s.end("panicked", text, &Failure{reason: fmt.Sprintf("rank %d panicked: %s", s.rank, text), cause: cause, panicked: true})
		case !returned:
			s.end("called runtime.Goexit", "", &Failure{reason: fmt.Sprintf("rank %d called runtime.Goexit", s.rank)})
		default:
			s.end("returned", "", nil)
		}
	}()
	if !isClosed(s.group.world.stopped) {
		f(s)
	}
	returned = true
}

// end records how a rank has ended, and its own failure if it has one.
func (s *Seat[T]) end(how, last string, own *Failure) {
	mu.Lock()
	defer mu.Unlock()
	w := s.group.world
	s.member.end, s.member.last = how, last
	// Once the world has failed, ranks panic with its failure. Until then a panic is the rank's own, and is the better
	// cause to report even if the world is doomed already, as it may be by the Close that the panicking rank had deferred.
	if own != nil && !isClosed(w.failed) && (w.doom == nil || own.panicked && !w.doom.panicked) {
		w.condemn("")
		w.doom = own
	}
	w.departed(s.member)
}

package mpi

import (
	"runtime"
	"slices"
	"time"
	"unsafe"
)

// The poller spins for a while after a sign of life, and then sleeps for a share of the time since. So a wait
// is longer by that share at most.
const (
	greedyTime   = 10 * time.Microsecond // without giving way to other processes; a quick answer takes several polls
	spinTime     = 200 * time.Microsecond
	sleepShare   = 8
	longestNap   = 250 * time.Microsecond // a new request cannot cut a nap short, as it does a longer sleep
	longestSleep = 2 * time.Millisecond
)

// A long message moves only while both ends poll. That it does so shows only in the time that a poll takes.
const (
	longBytes = 128 << 10
	busyPoll  = 10 * time.Microsecond
)

// pending is the pieces that MPI has not finished.
type pending struct {
	handles  []byte     // an array of MPI_Request
	requests []*Request // for each handle
	indices  []int32    // for MPI_Testsome to fill
}

// add returns the place for the handle of one more piece of r.
func (w *World) add(r *Request) *byte {
	r.pieces++
	w.requests, w.indices = append(w.requests, r), append(w.indices, 0)
	w.handles = append(w.handles, make([]byte, w.library.requestBytes)...)
	return &w.handles[len(w.handles)-w.library.requestBytes]
}

func (w *World) fail(err error) {
	w.failure = err
	for _, r := range w.requests {
		if r.pieces > 0 {
			r.finish(err)
		}
	}
	w.pending = pending{}
}

func (w *World) poll() {
	for lively := time.Now(); ; {
		moved, open := w.test()
		if !open {
			<-w.wake
		}
		if moved || !open || w.rest(time.Since(lively)) {
			lively = time.Now()
		}
		runtime.Gosched()
	}
}

// rest pauses between two polls, and says whether a request has begun.
func (w *World) rest(quiet time.Duration) bool {
	switch pause := quiet / sleepShare; {
	case len(w.wake) > 0, quiet < greedyTime:
	case quiet < spinTime:
		yieldCore()
	case pause < longestSleep/2:
		nap(min(pause, longestNap))
	default:
		select {
		case <-w.wake:
			return true
		case <-time.After(min(pause, longestSleep)):
		}
	}
	select {
	case <-w.wake:
		return true
	default:
		return false
	}
}

// test lets MPI work, and finishes the requests that are done. It says whether data moved, and whether any was open.
func (w *World) test() (moved, open bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.requests) == 0 {
		return false, false
	}
	l, count, began := w.library, int32(0), time.Now()
	poll := func() error {
		return l.check(&l.testSome, l.testSome.Call(uintptr(len(w.requests)), uintptr(unsafe.Pointer(&w.handles[0])), uintptr(unsafe.Pointer(&count)),
			uintptr(unsafe.Pointer(&w.indices[0])), l.noStatuses))
	}
	var err error
	if w.around != nil {
		err = w.around(poll)
	} else {
		err = poll()
	}
	if err != nil {
		w.fail(err)
		return false, false
	}
	if count <= 0 {
		long := func(r *Request) bool { return r.bytes >= longBytes }
		return time.Since(began) > busyPoll && slices.ContainsFunc(w.requests, long), true
	}
	done := w.indices[:count]
	slices.Sort(done)
	for _, i := range slices.Backward(done) {
		w.remove(int(i))
	}
	return true, true
}

// remove ends a piece, and gives its place to the last one.
func (w *World) remove(i int) {
	r, last, size := w.requests[i], len(w.requests)-1, w.library.requestBytes
	copy(w.handles[i*size:], w.handles[last*size:])
	w.requests[i], w.requests[last] = w.requests[last], nil
	w.pending = pending{w.handles[:last*size], w.requests[:last], w.indices[:last]}
	if r.pieces--; r.pieces == 0 {
		r.finish(nil)
	}
}

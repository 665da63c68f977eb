package queue

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// ErrClosed is the result of a Call after Close.
var ErrClosed = errors.New("the device is closed")

// Queue runs pieces of work one at a time, in the order in which they came. Once one has returned an error
// or panicked, the queue has failed, until Recover. An idle queue has no goroutine.
type Queue struct {
	name    string
	setting Setting // or nil

	mu             sync.Mutex
	passed         sync.Cond // wakes Finish
	waiting, spare []item
	queued, done   uint64
	busy           bool          // some goroutine has the job of running what is waiting
	lingering      bool          // a goroutine that has run out of work is looking out for more
	arrivals       atomic.Uint32 // counts the items that have been left waiting
	closed         bool
	failure        error
	succeeded      uint64      // the pieces that were done before the failure
	alarm          func(error) // or nil
}

// item is work that is skipped after a failure, or else work that is told of it.
type item struct {
	work     func() error
	always   func(failure error) error
	streamed bool
}

// Setting is what a goroutine must have round it to do a piece of a queue's work.
type Setting interface {
	// Enter is followed by Leave, even if it fails. Its failure is the queue's.
	Enter() error
	Leave()
}

// New returns a queue whose failure starts with the name.
func New(name string) *Queue { return NewWithin(name, nil) }

// NewWithin returns a queue that does each piece of work within a setting.
func NewWithin(name string, setting Setting) *Queue {
	q := &Queue{name: name, setting: setting}
	q.passed.L = &q.mu
	return q
}

// Submit queues work, which is skipped if the queue has failed by then.
func (q *Queue) Submit(work func() error) { q.push(item{work: work}, false) }

// Quick is Submit for work that is brief, or that the caller is about to wait for: an idle queue runs it
// before returning, which spares waking a thread. The work must not wait for any that is queued later.
// It returns the serial that passes with the work, or zero after Close.
func (q *Queue) Quick(work func() error) uint64 { return q.push(item{work: work}, true) }

// Stream is Submit for brief work of which more is likely to follow within microseconds. The goroutine
// that has done it then waits a little for the next, since starting another would take longer than that.
func (q *Queue) Stream(work func() error) { q.push(item{work: work, streamed: true}, false) }

// Always queues work that runs even after a failure, which it is given: freeing, or answering a peer.
func (q *Queue) Always(work func(failure error) error) { q.push(item{always: work}, false) }

// QuickAlways is to Always as Quick is to Submit.
func (q *Queue) QuickAlways(work func(failure error) error) { q.push(item{always: work}, true) }

// Call runs work in its turn, even after a failure, and returns its error, which does not fail the queue.
func (q *Queue) Call(work func() error) error {
	err := ErrClosed
	q.await(q.push(item{always: func(error) error {
		err = Guard(work)
		return nil
	}}, true))
	return err
}

// Record returns the serial that passes when the work queued so far is done.
func (q *Queue) Record() uint64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.queued
}

// Passed reports whether a serial has passed, and the queue has not failed.
func (q *Queue) Passed(serial uint64) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.done >= serial && q.failure == nil
}

// Finish waits until a serial has passed, and returns the queue's failure.
func (q *Queue) Finish(serial uint64) error {
	q.await(serial)
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.failure
}

// Close waits for the work queued so far, drops any that comes later, and returns the queue's failure.
func (q *Queue) Close() error {
	q.mu.Lock()
	q.closed = true
	q.mu.Unlock()
	return q.Finish(q.Record())
}

func (q *Queue) await(serial uint64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.done < min(serial, q.queued) {
		q.passed.Wait()
	}
}

// push returns the item's serial.
func (q *Queue) push(it item, quick bool) uint64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		// Skipped work must not pass for done.
		if it.work != nil && q.failure == nil {
			q.failure, q.succeeded = fmt.Errorf("%s: %w", q.name, ErrClosed), q.done
		}
		return 0
	}
	q.queued++
	serial := q.queued
	if quick && !q.busy && len(q.waiting) == 0 {
		q.busy = true
		q.step(it)
		q.busy = false
	} else {
		q.waiting = append(q.waiting, it)
		q.arrivals.Add(1)
	}
	if !q.busy && !q.lingering && len(q.waiting) > 0 {
		q.busy = true
		go q.serve()
	}
	return serial
}

func (q *Queue) serve() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		streamed := q.drain()
		if q.busy = false; !streamed || q.lingering {
			return
		}
		// Whoever has become busy meanwhile will start a goroutine for what is left waiting.
		if q.linger(); q.busy || len(q.waiting) == 0 {
			return
		}
		q.busy = true
	}
}

// drain runs the items that are waiting, and reports whether the last was streamed.
func (q *Queue) drain() (streamed bool) {
	for len(q.waiting) > 0 {
		// The two lists take turns, so that neither is allocated again.
		batch := q.waiting
		q.waiting = q.spare
		for i, it := range batch {
			batch[i], streamed = item{}, it.streamed
			q.step(it)
		}
		q.spare = batch[:0]
	}
	return streamed
}

// step runs one item. The caller holds the lock, which is released meanwhile.
func (q *Queue) step(it item) {
	failure := q.failure
	q.mu.Unlock()
	err := q.run(it, failure)
	q.mu.Lock()
	if err != nil && q.failure == nil {
		if q.failure, q.succeeded = fmt.Errorf("%s: %w", q.name, err), q.done; q.alarm != nil {
			q.alarm(q.failure)
		}
	}
	q.done++
	q.passed.Broadcast()
}

func (q *Queue) run(it item, failure error) error {
	var refusal error
	if q.setting != nil {
		refusal = q.setting.Enter()
		defer q.setting.Leave()
	}
	if it.always != nil {
		return cmp.Or(refusal, Guard(func() error { return it.always(cmp.Or(failure, refusal)) }))
	}
	if failure != nil || refusal != nil {
		return refusal
	}
	return Guard(it.work)
}

// Guard calls work, and turns its panic, or its use of unmapped memory, into an error.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("internal fault: %v", r)
		}
	}()
	return work()
}

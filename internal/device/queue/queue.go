package queue

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

// ErrClosed is the result of a Call after Close.
var ErrClosed = errors.New("the device is closed")

// Queue runs pieces of work one at a time, in the order in which they came. Once one has returned an error
// or panicked, the queue has failed for good. An idle queue from New has no goroutine.
type Queue struct {
	name   string
	locked bool

	mu           sync.Mutex
	arrived      sync.Cond // wakes the locked thread
	passed       sync.Cond // wakes Finish
	waiting      []item
	queued, done uint64
	busy         bool // some goroutine has the job of running what is waiting
	closed       bool
	failure      error
}

// item is work that is skipped after a failure, or else work that is told of it.
type item struct {
	work   func() error
	always func(failure error) error
}

// New returns a queue whose failure starts with the name.
func New(name string) *Queue {
	q := &Queue{name: name}
	q.arrived.L, q.passed.L = &q.mu, &q.mu
	return q
}

// NewLocked returns a queue that does all its work on one OS thread, which ends with Close.
func NewLocked(name string) *Queue {
	q := New(name)
	q.locked, q.busy = true, true
	go func() {
		runtime.LockOSThread()
		q.serve()
	}()
	return q
}

// Submit queues work, which is skipped if the queue has failed by then.
func (q *Queue) Submit(work func() error) { q.push(item{work: work}, false) }

// Quick is Submit for work that is brief and never blocks: an idle queue from New runs it before returning.
func (q *Queue) Quick(work func() error) { q.push(item{work: work}, true) }

// Always queues work that runs even after a failure, which it is given: freeing, or answering a peer.
func (q *Queue) Always(work func(failure error) error) { q.push(item{always: work}, false) }

// QuickAlways is to Always as Quick is to Submit.
func (q *Queue) QuickAlways(work func(failure error) error) { q.push(item{always: work}, true) }

// Call runs work in its turn, even after a failure, and returns its error, which does not fail the queue.
func (q *Queue) Call(work func() error) error {
	err := ErrClosed
	q.await(q.push(item{always: func(error) error {
		err = item{work: work}.run(nil)
		return nil
	}}, false))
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
	q.arrived.Signal()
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
			q.failure = fmt.Errorf("%s: %w", q.name, ErrClosed)
		}
		return 0
	}
	q.queued++
	serial := q.queued
	if quick && !q.busy {
		q.busy = true
		q.step(it)
		q.busy = false
	} else {
		q.waiting = append(q.waiting, it)
	}
	if !q.busy && len(q.waiting) > 0 {
		q.busy = true
		go q.serve()
	}
	q.arrived.Signal()
	return serial
}

func (q *Queue) serve() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		switch {
		case len(q.waiting) > 0:
			it := q.waiting[0]
			q.waiting[0] = item{}
			q.waiting = q.waiting[1:]
			q.step(it)
		case q.locked && !q.closed:
			q.arrived.Wait()
		default:
			q.busy = false
			return
		}
	}
}

// step runs one item. The caller holds the lock, which is released meanwhile.
func (q *Queue) step(it item) {
	failure := q.failure
	q.mu.Unlock()
	err := it.run(failure)
	q.mu.Lock()
	if err != nil && q.failure == nil {
		q.failure = fmt.Errorf("%s: %w", q.name, err)
	}
	q.done++
	q.passed.Broadcast()
}

func (it item) run(failure error) error {
	return Guard(func() error {
		switch {
		case it.always != nil:
			return it.always(failure)
		case failure == nil:
			return it.work()
		default:
			return nil
		}
	})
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

package queue

// OnFailure has alarm called when the queue fails, with the queue's lock held.
func (q *Queue) OnFailure(alarm func(error)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.alarm = alarm
}

// Progress returns the latest serial, and the latest that has passed with no failure up to it.
func (q *Queue) Progress() (given, succeeded uint64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.failure != nil {
		return q.queued, q.succeeded
	}
	return q.queued, q.done
}

// Reached is Finish for one who depends only on the work up to the serial: a failure of later work is no error.
func (q *Queue) Reached(serial uint64) error {
	q.await(serial)
	q.mu.Lock()
	defer q.mu.Unlock()
	if serial <= q.succeeded {
		return nil
	}
	return q.failure
}

// Recover waits for the work queued so far, and then forgets the failure, so that later work runs again.
func (q *Queue) Recover() {
	q.await(q.Record())
	q.mu.Lock()
	defer q.mu.Unlock()
	q.failure = nil
}

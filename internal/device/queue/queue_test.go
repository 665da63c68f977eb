package queue_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device/queue"
)

func eachKind(t *testing.T, test func(t *testing.T, q *queue.Queue)) {
	t.Run("plain", func(t *testing.T) { test(t, queue.New("cpu:0")) })
	t.Run("within a setting", func(t *testing.T) { test(t, queue.NewWithin("cpu:0", &room{})) })
}

// room is a setting that counts who is in it.
type room struct {
	inside  int
	refusal error
}

func (r *room) Enter() error { r.inside++; return r.refusal }

func (r *room) Leave() { r.inside-- }

func TestWorkRunsWithinItsSettingOrNotAtAll(t *testing.T) {
	r := &room{}
	q := queue.NewWithin("gpu:0", r)
	var seen []int
	look := func() error { seen = append(seen, r.inside); return nil }
	q.Quick(look)
	q.Submit(look)
	if err := q.Call(look); err != nil || !slices.Equal(seen, []int{1, 1, 1}) || r.inside != 0 {
		t.Errorf("the work saw %v inside, and left %d; error %v", seen, r.inside, err)
	}
	r.refusal = errors.New("no context")
	var told error
	q.Quick(look)
	q.Always(func(failure error) error { told = failure; return nil })
	if err := q.Close(); !errors.Is(err, r.refusal) || !errors.Is(told, r.refusal) || len(seen) != 3 {
		t.Errorf("after a refusal the queue says %v, its work was told %v, and %d pieces ran", err, told, len(seen))
	}
}

func TestWorkRunsInOrder(t *testing.T) {
	eachKind(t, func(t *testing.T, q *queue.Queue) {
		var order []int
		for i := range 3000 {
			submit := func(work func() error) { q.Quick(work) }
			if i%100 < 30 {
				submit = q.Submit
			} else if i%100 < 60 || i%7 == 0 {
				submit = q.Stream
			}
			submit(func() error { order = append(order, i); return nil })
		}
		if err := q.Close(); err != nil || len(order) != 3000 || !slices.IsSorted(order) {
			t.Errorf("%d pieces ran, in order: %v, error %v", len(order), slices.IsSorted(order), err)
		}
	})
}

func TestNoWorkIsLeftBehindWhileAGoroutineLingers(t *testing.T) {
	q, done := queue.New("gpu:0"), 0
	work := func() error { done++; return nil }
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for i := range 600 {
				q.Stream(work)
				if i%2 == 0 {
					q.Quick(work)
				} else {
					q.Submit(work)
				}
				if i%3 == 0 {
					_ = q.Finish(q.Record()) // no work fails
				}
			}
		})
	}
	callers.Wait()
	if err := q.Close(); err != nil || done != 3600 {
		t.Errorf("%d pieces ran, error %v", done, err)
	}
}

func TestQuickWorkOnAnIdleQueueIsDoneAtOnce(t *testing.T) {
	q := queue.New("cpu:0")
	q.Quick(func() error { return nil })
	if serial := q.Record(); serial != 1 || !q.Passed(serial) {
		t.Errorf("serial %d has not passed", serial)
	}
}

func TestFinishDoesNotWaitForLaterWork(t *testing.T) {
	eachKind(t, func(t *testing.T, q *queue.Queue) {
		q.Submit(func() error { return nil })
		earlier, gate := q.Record(), make(chan error)
		q.Submit(func() error { return <-gate })
		if err := q.Finish(earlier); err != nil || q.Passed(q.Record()) {
			t.Errorf("error %v; the blocked work has passed: %v", err, q.Passed(q.Record()))
		}
		close(gate)
		if err := q.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestAPanicFailsTheQueueAndItsLaterWork(t *testing.T) {
	eachKind(t, func(t *testing.T, q *queue.Queue) {
		var told error
		q.Quick(func() error { panic("boom") })
		q.Submit(func() error { t.Error("work ran after the failure"); return nil })
		q.Always(func(failure error) error { told = failure; return errors.New("a second failure") })
		err := q.Finish(q.Record())
		if err == nil || !strings.HasPrefix(err.Error(), "cpu:0: ") || !strings.Contains(err.Error(), "boom") {
			t.Fatalf("the failure is %v", err)
		}
		if !errors.Is(told, err) || !errors.Is(q.Close(), err) || q.Passed(0) {
			t.Errorf("later work was told %v, and Close gives %v", told, q.Close())
		}
	})
}

func TestCallKeepsItsErrorToItself(t *testing.T) {
	eachKind(t, func(t *testing.T, q *queue.Queue) {
		refusal := errors.New("no room")
		if err := q.Call(func() error { return refusal }); !errors.Is(err, refusal) {
			t.Errorf("Call gives %v", err)
		}
		if err := q.Close(); err != nil {
			t.Errorf("the queue failed with %v", err)
		}
	})
}

func TestWorkAfterCloseIsAnError(t *testing.T) {
	eachKind(t, func(t *testing.T, q *queue.Queue) {
		work := func() error { t.Error("work ran after Close"); return nil }
		if err := q.Close(); err != nil {
			t.Fatal(err)
		}
		q.Submit(work)
		if called, finished := q.Call(work), q.Finish(q.Record()); !errors.Is(called, queue.ErrClosed) || !errors.Is(finished, queue.ErrClosed) {
			t.Errorf("Call gives %v, and Finish %v", called, finished)
		}
	})
}

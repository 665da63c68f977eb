package queue_test

import (
	"errors"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device/queue"
)

func TestAQueueSaysHowFarItGotAndGoesOn(t *testing.T) {
	q, refusal, ran := queue.New("q"), errors.New("refused"), 0
	var alarm error
	q.OnFailure(func(err error) { alarm = err })
	count := func() error { ran++; return nil }
	good, bad := q.Quick(count), q.Quick(func() error { return refusal })
	q.Quick(count)
	if given, succeeded := q.Progress(); given != 3 || succeeded != 1 || !errors.Is(alarm, refusal) {
		t.Errorf("%d of %d have succeeded, with the alarm %v", succeeded, given, alarm)
	}
	if before, at := q.Reached(good), q.Reached(bad); before != nil || !errors.Is(at, refusal) {
		t.Errorf("got %v before the failure, and %v at it", before, at)
	}
	q.Recover()
	if err := q.Finish(q.Quick(count)); err != nil || ran != 2 {
		t.Errorf("after Recover %d pieces have run, with the error %v", ran, err)
	}
}

package run

import (
	"context"
	"sync/atomic"
	"time"
)

// An epoch is the time between two stops. A stop ends all goroutines that began in it.
type epoch struct {
	context.Context //nolint:containedctx // an epoch is the span of its context

	cancel    context.CancelCauseFunc
	stopped   atomic.Bool // quicker to ask than the context
	abandoned atomic.Bool // whether Run has returned without waiting for its goroutine
	census    census
	nextLook  time.Time // for a deadlock, at the earliest
}

func newEpoch() *epoch {
	e := new(epoch)
	e.Context, e.cancel = context.WithCancelCause(context.Background())
	return e
}

// stop is the panic that unwinds a stopped frame.
type stop struct{ cause error }

func (s stop) Error() string { return s.cause.Error() }

// stop returns the panic of a cancelled epoch. A goroutine that the context has woken may be ahead of Stop,
// and those that its unwinding wakes must not run on.
func (e *epoch) stop() stop {
	e.stopped.Store(true)
	return stop{context.Cause(e)}
}

package terminal

import (
	"context"
	"os"
	"os/signal"
	"time"

	"github.com/xrepl-go/xrepl/interp"
)

// StatusInterrupted is the exit status after Ctrl-C, as shells have it.
const StatusInterrupted = 130

// grace is how long interrupted work may take to stop before the process ends without it.
const grace = 500 * time.Millisecond

// untilInterrupted runs work that Ctrl-C ends for good, even where it waits for input.
func untilInterrupted(session *interp.Session, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = work(ctx)
	}()
	select {
	case <-done:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
		session.Interrupt()
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
	return interp.ErrInterrupted
}

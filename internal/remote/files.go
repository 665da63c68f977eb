package remote

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/xrepl-go/xrepl/internal/sharedfile"
)

// file is a question that has a rank read or write a file. The number in its answer is the errno of a failure, or unshared.
type file struct{ call sharedfile.Call }

const unshared = -1

func (c *file) carryOut(r *rank, d *served) {
	open := r.OpenFile
	if open == nil {
		open = os.OpenFile
	}
	err := c.call.CarryOut(d.Device, open)
	errno, _ := errors.AsType[syscall.Errno](err)
	answer := reply{number: int64(errno), failure: describe(err)}
	if errors.Is(err, sharedfile.ErrUnshared) {
		answer.number = unshared
	}
	r.reply(answer)
}

// fileError has a rank's words, and a cause that errors.Is knows.
type fileError struct {
	error
	cause error
}

func (e fileError) Unwrap() error { return e.cause }

func (d *proxy) File(call sharedfile.Call) error {
	d.client.mu.Lock()
	defer d.client.mu.Unlock()
	switch answer, err := d.ask(&file{call}); {
	case answer.failure == "":
		return err
	case answer.number == unshared:
		return fileError{fmt.Errorf("rank %d %w", d.info.Rank, err), sharedfile.ErrUnshared}
	case answer.number > 0:
		return fmt.Errorf("rank %d: %w", d.info.Rank, syscall.Errno(answer.number))
	default:
		return fmt.Errorf("%s, on rank %d: %w", d.info.Name, d.info.Rank, err)
	}
}

package collective

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/algo/clique"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/ranks"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// CliqueID names a group whose members find each other by it.
type CliqueID [128]byte

var cliques ranks.Cliques[*share]

// NewCliqueID returns the id of one clique, for goroutines of this process, on any devices.
func NewCliqueID() (CliqueID, error) { return CliqueID(cliques.NewID()), nil }

// NewNCCLID returns NCCL's unique id for one clique of GPUs in several processes, which may be CuPy's too.
// Hand its bytes to them. This process must live until all have joined.
func NewNCCLID() (CliqueID, error) {
	id, err := clique.NewID()
	if err != nil {
		return id, &xp.Error{Op: "NewNCCLID", Err: err}
	}
	return id, nil
}

// Join returns when all size ranks have joined. Each chooses its own rank and device; several may share a device,
// which may be Host. A member that is done, or gives up, must Close, so that nobody waits for it.
//
// If a Join is refused and is not corrected within a second, those that wait for the clique to fill fail too.
//
// An id that NewCliqueID did not make is taken as NCCL's. Each member then needs a GPU of its own. Join gives up after a
// minute, and a call after ten, unless XREPL_NCCL_TIMEOUT names another time.
func Join(id CliqueID, size, rank, device int) (*Comm, error) {
	objection := engine.Do("Join", func(op *engine.Op) error { return plan.CheckDevice(device, op.NumDevices()) })
	s, err := cliques.Join(ranks.ID(id), size, rank, objection)
	c := &Comm{amongGoroutines{s}, device}
	if errors.Is(err, ranks.ErrUnknownID) {
		var m *clique.Member
		if m, err = clique.Join(id, size, rank, device, ranks.Watch); err != nil {
			err = fmt.Errorf("%w, so it is taken as NCCL's: %w", ranks.ErrUnknownID, err)
		}
		c.seat = amongProcesses{m}
	}
	if err != nil {
		return nil, &xp.Error{Op: "Join", Err: err}
	}
	return c, nil
}

// Close ends this rank's use of the communicator: ranks that wait for it there get an error. Closing the one
// that Run or Join gave also closes those that were split from it. A rank of Run need not call Close.
func (c *Comm) Close() error {
	err := c.check()
	if err == nil {
		err = c.seat.Close()
	}
	if err != nil {
		return &xp.Error{Op: "Close", Err: err}
	}
	return nil
}

package nccl

import (
	"context"
	"runtime"
	"time"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
)

// ID is an ncclUniqueId: the address at which its maker awaits the ranks of one communicator, and a secret.
type ID = [128]byte

// Comm is one rank's communicator, or zero.
type Comm uintptr

// Library is NCCL.
type Library interface {
	// Describe returns the library's path, and its version, such as "2.28.9".
	Describe() (path, version string)
	NewID() (ID, error)
	// Join and Split may set comm after they have returned, until they have settled; a Split does so on the parent.
	Join(comm *Comm, id ID, size, rank int) error
	Split(comm *Comm, parent Comm, color, key int) error
	Place(c Comm) (rank, size int, err error)

	// Group begins the calls that issue makes as one, so that none waits for another.
	Group(issue func() error) error
	// Collect takes the lengths from the call's spans, which lie at in and out.
	Collect(c Comm, call device.Collective, in, out driver.Address, s driver.Stream) error
	Send(c Comm, from driver.Address, bytes int64, peer int, s driver.Stream) error
	Receive(c Comm, to driver.Address, bytes int64, peer int, s driver.Stream) error
	// Settled reports whether the latest call is on its stream. The error is the communicator's, which lasts.
	Settled(c Comm) (bool, error)

	// Destroy waits until what was sent has gone, and may wait for the other ranks of the machine.
	Destroy(c Comm) error
	// Abort ends the communicator's kernels, and waits for no other rank.
	Abort(c Comm) error
}

// A call settles within promptly, unless it has to connect to a peer.
const promptly = time.Millisecond

// Settle waits until the latest call on a communicator has settled, or ctx is done.
func Settle(ctx context.Context, l Library, c Comm) error {
	for began := time.Now(); ; {
		switch settled, err := l.Settled(c); {
		case err != nil || settled:
			return err
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case time.Since(began) < promptly:
			runtime.Gosched()
		default:
			time.Sleep(promptly)
		}
	}
}

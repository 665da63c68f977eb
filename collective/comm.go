package collective

import (
	"errors"
	"fmt"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// Comm is one rank's end of a communicator. It comes from [Run], [Join] or [Comm.Split].
//
// All ranks make the same collective calls in the same order, and each rank makes one call at a time.
// An operand may be any array, wherever it lies: what the rank's device lacks of it is fetched. Results lie on the
// rank's device, unless [Into] names another place.
type Comm struct {
	seat   seat
	device int
}

// Self and NoRank are the two special ranks. Any other negative rank is an error.
const (
	Self   = -1<<31 + iota // as a root: the calling rank
	NoRank                 // as a peer: nothing is sent, and nil is received
)

// Rank returns this rank's number, from 0 to Size()-1.
func (c *Comm) Rank() int { return c.held("Rank").Rank() }

// Size returns the number of ranks.
func (c *Comm) Size() int { return c.held("Size").Size() }

// Device returns this rank's device.
func (c *Comm) Device() int {
	c.held("Device")
	return c.device
}

// Here returns xp.On(c.Device()).
func (c *Comm) Here() xp.Layout {
	c.held("Here")
	return xp.On(c.device)
}

// Barrier returns when every rank has called it. It does not wait for the devices; [xp.Sync] does.
func (c *Comm) Barrier() { raise("Barrier", c.held("Barrier").barrier()) }

// Split gives the ranks of each color a communicator of their own, in which they are ordered by key, and then by
// their ranks here. Every rank must call it, and keeps its device.
func (c *Comm) Split(color, key int) *Comm {
	s, err := c.held("Split").split(color, key)
	raise("Split", err)
	return &Comm{s, c.device}
}

// String returns text such as "rank 1 of 4 on device 1".
func (c *Comm) String() string {
	if c.check() != nil {
		return "Comm(nil)"
	}
	return fmt.Sprintf("rank %d of %d on device %d", c.seat.Rank(), c.seat.Size(), c.device)
}

func (c *Comm) check() error {
	if c == nil || c.seat == nil {
		return errors.New("the communicator is nil; Run, Join and Split make one")
	}
	return nil
}

// held returns the seat, or panics in the name of a method.
func (c *Comm) held(method string) seat {
	raise(method, c.check())
	return c.seat
}

// resolve checks a root or a peer, as role says, and returns its number. special is the one special rank that the role takes,
// and meaning is the number that it stands for.
func (c *Comm) resolve(role string, rank, special, meaning int) (int, error) {
	switch size := c.seat.Size(); {
	case rank == special:
		return meaning, nil
	case rank >= 0 && rank < size:
		return rank, nil
	case rank == Self || rank == NoRank:
		return 0, fmt.Errorf("%s cannot be a %s: the ranks are 0 to %d", rankName(rank), role, size-1)
	default:
		return 0, fmt.Errorf("there is no %s %d: the ranks are 0 to %d", role, rank, size-1)
	}
}

func rankName(rank int) string {
	switch rank {
	case Self:
		return "Self"
	case NoRank:
		return "NoRank"
	}
	return fmt.Sprint(rank)
}

// raise panics if a call has failed.
func raise(method string, err error) {
	if err != nil {
		panic(&xp.Error{Op: method, Err: err})
	}
}

package remote

import "github.com/xrepl-go/xrepl/internal/device"

// command is what the client has a rank do. One that is a question replies before it returns.
// Its type needs a row in variants. d is nil for a command to the rank as a whole.
type command interface{ carryOut(r *rank, d *served) }

// noDevice stands in an order for the rank as a whole.
const noDevice = -1

// order is a command for a rank's device, by its local number.
type order struct {
	device  int
	command command
}

// reply is a packet from a rank. It says that an event has passed, or else answers the oldest open question.
type reply struct {
	device  int
	passed  uint64 // the serial of the event
	data    []byte // of a download
	failure string

	number          int64 // bytes of scratch, bytes of credit, or a route
	compiled        int
	noRoom          bool
	gathers         bool
	infos           []device.Info
	carrier         string
	steps, collects bool // of the carrier
	clique          *device.CliqueReply
}

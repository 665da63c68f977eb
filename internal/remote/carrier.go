package remote

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
)

// Carrier moves messages between this rank's devices and those of other ranks.
type Carrier interface {
	// Name is what the ledger calls the route: "MPI", "NCCL".
	Name() string
	// Exchange is device.Device's for the rank's device with that local number, from 0. The peers lie on other ranks, and have
	// their IDs in the job. A message may be empty, without a buffer. It only queues work, which must call Peers.Agree
	// even after a failure.
	Exchange(local int, sends, receives []device.Message)
	// Close is called when no work is queued, before the devices close.
	Close() error
}

// Collector is a Carrier that works in steps of a whole rank, and may have collectives of its own.
type Collector interface {
	// EndStep follows the exchanges of a step, on a rank that has several devices. A device has one in a step at most.
	EndStep()
	// Collects reports whether Collect may be called.
	Collects() bool
	// Collect is that of device.Collector, for a local device. It is a step by itself, and no EndStep follows it.
	Collect(local int, g device.Group, c device.Collective)
}

// memoryCarrier has the network send from and receive into the devices' own memory.
type memoryCarrier struct {
	peers   *Peers
	devices []device.Device
	chunk   int
}

// MemoryCarrier returns the carrier for devices that are each a device.Lender, or dry.
func MemoryCarrier(peers *Peers, devices []device.Device) Carrier {
	return memoryCarrier{peers, devices, pieceBytes}
}

// ChunkedCarrier is MemoryCarrier for a job in which some ranks take messages in chunks of that many bytes.
func ChunkedCarrier(peers *Peers, devices []device.Device, bytes int) Carrier {
	return memoryCarrier{peers, devices, bytes}
}

func (memoryCarrier) Name() string { return "MPI" }

func (memoryCarrier) Close() error { return nil }

func (c memoryCarrier) Exchange(local int, sends, receives []device.Message) {
	if c.devices[local].Info().Dry {
		return
	}
	c.devices[local].(device.Lender).Lend(func(memory func(device.Span) ([]byte, error), failure error) error {
		parcels := func(messages []device.Message) (found []parcel) {
			for _, m := range messages {
				data, err := memory(m.Span)
				failure = cmp.Or(failure, err)
				for chunk := range slices.Chunk(data, c.chunk) {
					found = append(found, parcel{m.Peer, chunk})
				}
			}
			return found
		}
		parcels(slices.Concat(sends, receives)) // a bad span is found while the peers can still be told
		out, in, err := c.peers.Agree(local, sends, receives, failure)
		return cmp.Or(err, c.peers.move(local, parcels(out), parcels(in)))
	})
}

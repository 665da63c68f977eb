package remote

import (
	"cmp"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
)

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
		parcels := func(messages []device.Message) (found []Parcel) {
			for _, m := range messages {
				data, err := memory(m.Span)
				failure = cmp.Or(failure, err)
				for chunk := range slices.Chunk(data, c.chunk) {
					found = append(found, Parcel{m.Peer, chunk})
				}
			}
			return found
		}
		parcels(slices.Concat(sends, receives)) // a bad span is found while the peers can still be told
		out, in, err := c.peers.Agree(local, sends, receives, failure)
		return cmp.Or(err, c.peers.Move(local, parcels(out), parcels(in)))
	})
}

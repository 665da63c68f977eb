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
}

// MemoryCarrier returns the carrier for devices that are each a device.Lender, or dry.
func MemoryCarrier(peers *Peers, devices []device.Device) Carrier {
	return memoryCarrier{peers, devices}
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
				found, failure = append(found, Parcel{m.Peer, data}), cmp.Or(failure, err)
			}
			return found
		}
		parcels(slices.Concat(sends, receives)) // a bad span is found while the peers can still be told
		out, in, err := c.peers.Agree(local, sends, receives, failure)
		return cmp.Or(err, c.peers.Move(local, parcels(out), parcels(in)))
	})
}

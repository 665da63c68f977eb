package exchange

import "github.com/xrepl-go/xrepl/internal/device"

// Addressable reports whether FillInPlace works on a device.
func (f *Fabric) Addressable(id int) bool {
	_, ok := f.Device(id).(device.Addressable)
	return ok
}

// FillInPlace adds an upload with no copy: fill writes a dense run of elements on an addressable device.
func (b *Batch) FillInPlace(to device.Access, points, size int, why Purpose, fill func(memory []byte) error) {
	b.commands = append(b.commands, func() error {
		memory, err := b.fabric.Device(to.Device).(device.Addressable).Bytes(spanOf(to, points, size))
		if err != nil {
			return err
		}
		b.fabric.ledger.step++
		b.usedGoMemory(to.Device, device.Host, to.Device, points*size, why)
		return fill(memory)
	})
}

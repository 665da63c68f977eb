package dry

import (
	"fmt"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/cpu"
	"github.com/xrepl-go/xrepl/internal/device"
)

// The memory of a dry machine, unless another is asked for: that of a server with H100 GPUs.
const (
	Memory     = 80 << 30
	HostMemory = 2 << 40
)

// buffers counts the handles of all dry devices. They lie far above a real device's, among which a rehearsal uses them.
var buffers atomic.Uint64

const (
	firstBuffer = 1 << 62
	alignment   = 1 << 12 // a GPU takes a handle for an address
)

type dryDevice struct {
	info     device.Info
	original device.Device // which is asked questions, and given no work
}

// Open returns count devices with a limit of memory bytes each, and their Host. They plan as CPU devices do.
func Open(count int, memory int64) (devices []device.Device, host device.Device) {
	named := func(original device.Device, name string) device.Device {
		info := original.Info()
		info.Name, info.Model = name, "no real hardware"
		return standIn(original, info)
	}
	for id, original := range cpu.Open(count, memory) {
		devices = append(devices, named(original, fmt.Sprintf("dry:%d", id)))
	}
	return devices, named(cpu.Host(HostMemory), "host")
}

// For returns a stand-in for a device, with its name and its memory.
func For(original device.Device) device.Device { return standIn(original, original.Info()) }

// standIn returns a device that has the original's optional interface, of which no kind has two.
func standIn(original device.Device, info device.Info) device.Device {
	info.Dry = true
	d := &dryDevice{info, original}
	switch original := original.(type) {
	case device.Gatherer:
		return gatherer{d, original}
	case device.Addressable:
		return addressable{d}
	}
	return d
}

type gatherer struct {
	*dryDevice
	device.Gatherer
}

type addressable struct{ *dryDevice }

func (addressable) Bytes(device.Span) ([]byte, error) { return nil, nil }

func (d *dryDevice) Info() device.Info { return d.info }

func (d *dryDevice) RouteFrom(peer int) device.Route { return d.original.RouteFrom(peer) }

func (d *dryDevice) Collects(g device.Group) bool {
	c, ok := d.original.(device.Collector)
	return ok && c.Collects(g)
}

func (*dryDevice) Collect(device.Group, device.Collective) {}

func (d *dryDevice) Alloc(int64) (device.Buffer, error) {
	return device.Buffer(firstBuffer + buffers.Add(alignment)), nil
}

// Prepare spares the original the compiling of a user's kernel, which takes no scratch anywhere.
func (d *dryDevice) Prepare(r device.Routine) (scratch int64, compiled int, err error) {
	if _, users := r.(device.Threads); !users {
		scratch, _, err = d.original.Prepare(r)
	}
	return scratch, 0, err
}

func (d *dryDevice) Download([]byte, device.Span) {
	panic("dry: a download from " + d.info.Name + ", which holds no values")
}

func (d *dryDevice) Record() device.Event { return device.Event{Device: d.info.ID} }

func (*dryDevice) Compile(*device.Launch) (int, error) { return 0, nil }
func (*dryDevice) Finish(device.Event) error           { return nil }
func (*dryDevice) Close() error                        { return nil }
func (*dryDevice) Free(device.Buffer)                  {}
func (*dryDevice) Upload(device.Span, []byte)          {}
func (*dryDevice) Exchange(_, _ []device.Message)      {}
func (*dryDevice) Launch(*device.Launch)               {}
func (*dryDevice) Fork(*device.Launch)                 {}
func (*dryDevice) Join()                               {}
func (*dryDevice) Call(device.Routine, device.Buffer)  {}
func (*dryDevice) Halt(bool)                           {}
func (*dryDevice) Wait(device.Event)                   {}

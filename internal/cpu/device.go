package cpu

import (
	"fmt"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// Work up to these sizes costs less than handing it to another goroutine.
const (
	quickPoints = 1 << 14 // of a routine
	quickCost   = 1 << 18 // of a program
	quickBytes  = 1 << 18
)

// group is the devices that were opened together, and can reach each other's memory.
type group struct {
	members  map[int]*cpuDevice
	messages queue.Rendezvous[offer, struct{}]
}

// cpuDevice is a queue and some buffers. Its work runs on all the cores.
type cpuDevice struct {
	info   device.Info
	group  *group
	queue  *queue.Queue
	aside  *queue.Queue // runs forked launches
	memory memory
	halt   atomic.Bool
}

// Open returns count devices, numbered from 0, each with a limit of memory bytes.
func Open(count int, memory int64) []device.Device {
	g := &group{members: map[int]*cpuDevice{}}
	devices := make([]device.Device, count)
	for id := range devices {
		info := device.Info{ID: id, Name: fmt.Sprintf("cpu:%d", id), Model: model(), Memory: memory, Steps: steps(count)}
		if count > 1 {
			info.Model += fmt.Sprintf(", part %d of %d", id+1, count)
		}
		devices[id] = g.add(info)
	}
	return devices
}

// Host returns main memory as a device, with a limit of memory bytes.
func Host(memory int64) device.Device {
	g := &group{members: map[int]*cpuDevice{}}
	return g.add(device.Info{ID: device.Host, Name: "host", Model: model(), Memory: memory, Steps: steps(1)})
}

func (g *group) add(info device.Info) *cpuDevice {
	d := &cpuDevice{info: info, group: g, queue: queue.New(info.Name), aside: queue.New("a forked launch")}
	g.members[info.ID] = d
	return d
}

func (g *group) member(id int) (*cpuDevice, error) {
	if d := g.members[id]; d != nil {
		return d, nil
	}
	return nil, fmt.Errorf("there is no route from device %d", id)
}

func (d *cpuDevice) Info() device.Info { return d.info }

func (d *cpuDevice) Alloc(bytes int64) (device.Buffer, error) { return d.memory.alloc(bytes) }

func (d *cpuDevice) Free(b device.Buffer) {
	d.queue.QuickAlways(func(error) error { return d.memory.free(b) })
}

func (d *cpuDevice) Upload(dst device.Span, src []byte) {
	d.submit(dst.Bytes <= quickBytes, func() error {
		data, err := d.memory.span(dst)
		if err != nil {
			return err
		}
		return copyBytes(data, src)
	})
}

func (d *cpuDevice) Download(dst []byte, src device.Span) {
	d.submit(src.Bytes <= quickBytes, func() error {
		data, err := d.memory.span(src)
		if err != nil {
			return err
		}
		return copyBytes(dst, data)
	})
}

func (d *cpuDevice) RouteFrom(peer int) device.Route {
	if d.info.ID != device.Host && d.group.members[peer] != nil {
		return device.Direct
	}
	return device.Relay
}

func (d *cpuDevice) Record() device.Event {
	return device.Event{Device: d.info.ID, Serial: d.queue.Record()}
}

func (d *cpuDevice) Wait(e device.Event) {
	peer, err := d.group.member(e.Device)
	switch {
	case err != nil:
		d.queue.Quick(func() error { return err })
	case !peer.queue.Passed(e.Serial):
		d.queue.Submit(func() error { return peer.queue.Reached(e.Serial) })
	}
}

func (d *cpuDevice) Finish(e device.Event) error { return d.queue.Finish(e.Serial) }

// Close leaves it to Finish to report a failure of queued work.
func (d *cpuDevice) Close() error {
	_ = d.queue.Close()
	// A peer's launch may still be reading these buffers.
	for _, peer := range d.group.members {
		_ = peer.queue.Finish(peer.queue.Record())
	}
	return d.memory.freeAll()
}

func (d *cpuDevice) submit(quick bool, work func() error) {
	if quick {
		d.queue.Quick(work)
	} else {
		d.queue.Submit(work)
	}
}

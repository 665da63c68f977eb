package exchange

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/internal/device"
)

// Fabric is a machine's devices, with their memory and the ledger of their traffic.
type Fabric struct {
	Budget   *device.Budget
	devices  []device.Device // Host first
	ledger   *Ledger
	pacer    pacer
	backlogs []float64 // the work given to each device since it was last drained
	dry      bool
	tag      uint64 // of the last message
	health
	writeLog
}

// NewFabric joins the devices.
func NewFabric(host device.Device, devices []device.Device, ledger *Ledger) *Fabric {
	all := slices.Concat([]device.Device{host}, devices)
	f := &Fabric{Budget: device.NewBudget(all...), devices: all, ledger: ledger, backlogs: make([]float64, len(all)), pacer: pacer{now: time.Now}, dry: host.Info().Dry}
	f.watchDevices()
	return f
}

// StandIn returns a fabric of other devices, each made from one of f's, whose memory is in use as theirs is.
func (f *Fabric) StandIn(of func(device.Device) device.Device, ledger *Ledger) *Fabric {
	var all []device.Device
	for _, d := range f.devices {
		all = append(all, of(d))
	}
	s := NewFabric(all[0], all[1:], ledger)
	s.Budget, s.gone = f.Budget.StandIn(all...), f.gone
	return s
}

// Count returns the number of devices, without Host.
func (f *Fabric) Count() int { return len(f.devices) - 1 }

// Dry reports whether the devices hold no values. Work is then planned and counted, but touches no Go memory.
func (f *Fabric) Dry() bool { return f.dry }

// Device returns the device with that ID, which may be Host.
func (f *Fabric) Device(id int) device.Device { return f.devices[id-device.Host] }

// Mark returns a function that waits for the work queued so far. Any goroutine may call that.
func (f *Fabric) Mark() (wait func() error) {
	events := f.record()
	return func() error { return cmp.Or(f.finish(events)...) }
}

// record marks the end of the work on each device that is not lost.
func (f *Fabric) record() []device.Event {
	events := make([]device.Event, 0, len(f.devices))
	for i, d := range f.devices {
		if f.gone[i] == nil {
			events = append(events, d.Record())
		}
	}
	return events
}

// finish waits for events, and returns the failure of each device, from Host on.
func (f *Fabric) finish(events []device.Event) []error {
	failures := make([]error, len(f.devices))
	for _, e := range events {
		failures[e.Device-device.Host] = f.Device(e.Device).Finish(e)
	}
	return failures
}

// Close releases the devices.
func (f *Fabric) Close() error {
	var errs []error
	for _, d := range f.devices {
		errs = append(errs, d.Close())
	}
	return errors.Join(errs...)
}

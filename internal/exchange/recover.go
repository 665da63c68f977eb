package exchange

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// health is what the fabric knows of failures. Its lists go by device, from Host on.
type health struct {
	recoverers []device.Recoverer // nil for a device that is none
	gone       []error            // why a device is lost for good, or nil
	alarm      atomic.Pointer[error]
	doubt      bool // a device has returned an error, and so may have failed with no alarm
}

func (f *Fabric) watchDevices() {
	f.recoverers, f.gone = make([]device.Recoverer, len(f.devices)), make([]error, len(f.devices))
	for i, d := range f.devices {
		if r, ok := d.(device.Recoverer); ok {
			r.OnFailure(func(err error) { f.alarm.CompareAndSwap(nil, &err) })
			f.recoverers[i] = r
		}
	}
}

// Alarm returns the first failure of queued work since the last Recover, if a device has told of one.
func (f *Fabric) Alarm() error {
	if err := f.alarm.Load(); err != nil {
		return *err
	}
	return nil
}

// Doubt notes that a device has returned an error, after which Recover must find out whether its queue has failed.
func (f *Fabric) Doubt() { f.doubt = !f.dry }

// Troubled reports whether it is time for Recover.
func (f *Fabric) Troubled() bool { return f.doubt || f.alarm.Load() != nil }

// Confirm waits until a device's work can fail only with the whole device, and returns its failure.
// It comes before the source of a copy is given up.
func (f *Fabric) Confirm(id int) error {
	r := f.recoverers[id-device.Host]
	if r == nil || f.gone[id-device.Host] != nil {
		return nil
	}
	err := r.Confirm()
	if err != nil {
		f.Doubt()
	}
	return err
}

// Damage is what a failure has cost.
type Damage struct {
	Cause   error              // nil if no device has failed
	Gone    []int              // the devices that it has lost for good
	Current bool               // whether the operation in progress has lost a write
	spoiled map[uint64][]write // by lease
}

// Spoiled returns the parts of a region, which a buffer holds, that have no value there.
func (d *Damage) Spoiled(lease *device.Lease, region plan.Region) (parts plan.Set) {
	writes := d.spoiled[lease.Serial]
	if slices.Contains(d.Gone, lease.Device) || slices.ContainsFunc(writes, func(w write) bool { return w.regions == nil }) {
		return plan.SetOf(region)
	}
	for _, w := range writes {
		parts = append(parts, w.regions.Intersect(region)...)
	}
	return parts
}

// Recover waits for all devices, lets those go on that can, and returns the damage.
func (f *Fabric) Recover() *Damage {
	d := &Damage{spoiled: map[uint64][]write{}}
	failures := f.finish(f.record())
	d.Cause = cmp.Or(f.Alarm(), cmp.Or(failures...))
	f.seal(f.earlier)
	d.Current = len(f.log) > f.earlier
	f.seal(0) // with the queues empty, that leaves what has failed
	for _, w := range f.log {
		d.spoiled[w.lease] = append(d.spoiled[w.lease], w)
	}
	f.writeLog, f.doubt = writeLog{}, false
	for i, failure := range failures {
		if r := f.recoverers[i]; r != nil && f.gone[i] == nil {
			failure = r.Recover()
		}
		if failure != nil {
			f.gone[i], d.Cause, d.Gone = failure, cmp.Or(d.Cause, failure), append(d.Gone, i+device.Host)
		}
	}
	for _, id := range d.Gone { // their later failures, such as to free a buffer, are no news
		if r := f.recoverers[id-device.Host]; r != nil {
			r.OnFailure(func(error) {})
		}
	}
	f.alarm.Store(nil)
	return d
}

// Gone returns the error for work on a device that is lost for good, or else nil.
func (f *Fabric) Gone(id int) error {
	if cause := f.gone[id-device.Host]; cause != nil {
		return fmt.Errorf("%s is lost for good (%w); %s", f.Device(id).Info().Name, cause, AfterLoss)
	}
	return nil
}

// AfterLoss is what a user can do when a device is lost for good.
const AfterLoss = "save the arrays that are left and start again, or go on with layouts on other devices"

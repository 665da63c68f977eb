package gpu

import (
	"encoding/binary"
	"slices"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/device"
)

// usualCalls is the most calls that a launch is planned in without allocating.
const usualCalls = 4

// After a wait the GPU is idle, and so the first launches are made at once, by their callers. A longer
// run of them goes to another goroutine, and then the driver's time overlaps that of planning the next.
const promptLaunches = 8

func (d *gpuDevice) Compile(l *device.Launch) (int, error) {
	if err := render.Check(l); err != nil {
		return 0, err
	}
	var missing []render.Variant
	for _, call := range d.group.Tuning.Plan(make([]render.Call, 0, usualCalls), l) {
		if _, ok := d.ctx.kernel(programKey(l.Program, call.Variant)); !ok && !slices.Contains(missing, call.Variant) {
			missing = append(missing, call.Variant)
		}
	}
	if len(missing) == 0 {
		return 0, nil
	}
	return d.ctx.loadVariants(l.Program, missing)
}

func (d *gpuDevice) Launch(l *device.Launch) {
	work := func() error { return d.launch(l, d.stream) }
	if d.unawaited.Add(1) <= promptLaunches {
		d.queue.Quick(work)
	} else {
		d.queue.Stream(work)
	}
}

func (d *gpuDevice) launch(l *device.Launch, stream driver.Stream) error {
	d.ctx.modules.inUse.RLock()
	defer d.ctx.modules.inUse.RUnlock()
	if err := d.checkLaunch(l); err != nil {
		return err
	}
	calls := d.group.Tuning.Plan(make([]render.Call, 0, usualCalls), l)
	for i := range calls {
		if err := d.call(&calls[i], l, stream); err != nil {
			return err
		}
	}
	return nil
}

func (d *gpuDevice) call(c *render.Call, l *device.Launch, stream driver.Stream) error {
	key := programKey(l.Program, c.Variant)
	k, ok := d.ctx.kernel(key)
	if !ok {
		// Compile saw the program with other boxes, if at all.
		if _, err := d.Compile(l); err != nil {
			return err
		}
		k, _ = d.ctx.kernel(key)
	}
	var blocks int
	d.table, blocks = d.group.Tuning.Table(d.table, c, l, uint64(d.workspace))
	argument := d.table
	if render.Indirect(d.table) {
		address := d.workspace + render.TableOffset
		if err := d.staging.upload(address, d.table); err != nil {
			return err
		}
		argument = binary.LittleEndian.AppendUint64(nil, uint64(address))
		stream = d.stream // the one place for a table is used in its order
	}
	return d.driver.Launch(k, blocks, c.Variant.Threads, argument, stream)
}

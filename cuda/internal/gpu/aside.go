package gpu

import (
	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/internal/device"
)

// aside is a device's second stream, for forked launches. Its kernels yield to those of the first,
// so that the copy of a halo starts at once, and not when the interior has no more blocks to start.
type aside struct {
	stream       driver.Stream // made on first use
	forked, done driver.Event
}

func (d *gpuDevice) Fork(l *device.Launch) {
	d.queue.Quick(func() (err error) {
		a := &d.aside
		if a.stream == 0 {
			if a.stream, err = d.ctx.newStream(d.driver.NewYieldingStream); err != nil {
				return err
			}
		}
		if err := d.order(d.stream, &a.forked, a.stream); err != nil {
			return err
		}
		return d.launch(l, a.stream)
	})
}

// Join waits even after a failure, since the buffers may be freed next.
func (d *gpuDevice) Join() {
	d.queue.QuickAlways(func(error) error {
		if d.aside.stream == 0 {
			return nil
		}
		return d.order(d.aside.stream, &d.aside.done, d.stream)
	})
}

// order makes later work on the second stream wait for that on the first so far.
func (d *gpuDevice) order(first driver.Stream, e *driver.Event, second driver.Stream) error {
	if err := d.ctx.record(e, first); err != nil {
		return err
	}
	return d.driver.Wait(second, *e)
}

package cpu

import "github.com/xrepl-go/xrepl/internal/device"

var _ device.Recoverer = (*cpuDevice)(nil)

func (d *cpuDevice) OnFailure(alarm func(error))         { d.queue.OnFailure(alarm) }
func (d *cpuDevice) Progress() (given, succeeded uint64) { return d.queue.Progress() }
func (d *cpuDevice) Confirm() error                      { return d.queue.Finish(d.queue.Record()) }

func (d *cpuDevice) Recover() error {
	d.aside.Recover()
	d.queue.Recover()
	return nil
}

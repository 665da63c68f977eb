package gpu

import (
	"fmt"

	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/device"
)

var _ device.Recoverer = (*gpuDevice)(nil)

func (d *gpuDevice) OnFailure(alarm func(error))         { d.queue.OnFailure(alarm) }
func (d *gpuDevice) Progress() (given, succeeded uint64) { return d.queue.Progress() }
func (d *gpuDevice) Confirm() error                      { return d.queue.Finish(d.queue.Record()) }

// Recover goes on after a call that the driver has refused. An error that the GPU reports later names no call, and
// peers may have read what that call left. So it loses all the devices, as CUDA's sticky errors do anyway.
func (d *gpuDevice) Recover() error {
	for _, peer := range d.group.devices {
		if err := peer.queue.Call(func() error { return peer.driver.FinishStream(peer.stream) }); err != nil {
			peer.ruin(err)
		}
	}
	if err := d.group.ruined.Load(); err != nil {
		return *err
	}
	d.queue.Recover()
	d.marks.pass(d.queue.Record()) // the stream is idle, and the skipped work has recorded no events
	// A reduction that stopped between its kernels may have left counts there.
	d.queue.Quick(func() error { return d.driver.Fill(d.workspace, 0, render.WorkspaceBytes, d.stream) })
	return d.Confirm()
}

// ruin notes an error that waiting for the GPU has returned.
func (d *gpuDevice) ruin(err error) {
	d.group.ruined.CompareAndSwap(nil, new(fmt.Errorf("%s: %w", d.info.Name, err)))
}

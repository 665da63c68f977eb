package cpu

import "github.com/xrepl-go/xrepl/internal/device"

var _ device.Addressable = (*cpuDevice)(nil)

func (d *cpuDevice) Bytes(s device.Span) ([]byte, error) {
	if err := d.Finish(d.Record()); err != nil {
		return nil, err
	}
	return d.memory.span(s)
}

func (d *cpuDevice) Lend(work func(memory func(device.Span) ([]byte, error), failure error) error) {
	d.queue.Always(func(failure error) error { return work(d.memory.span, failure) })
}

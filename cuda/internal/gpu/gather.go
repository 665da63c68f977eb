package gpu

import (
	"cmp"
	"errors"

	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/device"
)

var errNoGather = errors.New("the launch does not suit the routine Gather")

func (d *gpuDevice) Gathers(r device.Gather) bool {
	g, ok := d.group.Tuning.Gather(r.Launch, d.ctx.about.CacheBytes)
	return ok && (g.Sorts() || r.Missed != 0)
}

// loadGather plans a gather, loads its kernels, and counts the sources that no cache held.
func (d *gpuDevice) loadGather(l *device.Launch) (g render.Gather, keys [len(render.GatherKernels)]kernelKey, compiled int, err error) {
	g, ok := d.group.Tuning.Gather(l, d.ctx.about.CacheBytes)
	if !ok {
		return g, keys, 0, errNoGather
	}
	for i, name := range render.GatherKernels {
		keys[i] = kernelKey{program: l.Program, variant: g.Variant, name: name}
	}
	if _, ok := d.ctx.kernel(keys[len(keys)-1]); ok {
		return g, keys, 0, nil
	}
	source, err := g.Source()
	if err == nil {
		compiled, err = d.ctx.load(source, keys[:]...)
	}
	return g, keys, compiled, err
}

func (d *gpuDevice) prepareGather(r device.Gather) (scratch int64, compiled int, err error) {
	g, _, compiled, err := d.loadGather(r.Launch)
	return g.Scratch(), compiled, err
}

// gather checks the routine's buffers, and starts its kernels.
func (d *gpuDevice) gather(r device.Gather, scratch device.Buffer) error {
	g, keys, _, err := d.loadGather(r.Launch)
	if err != nil {
		return err
	}
	err = d.checkLaunch(r.Launch)
	if bytes := g.Scratch(); bytes > 0 {
		_, errScratch := d.address(device.Span{Buffer: scratch, Bytes: bytes}, bytes)
		err = cmp.Or(err, errScratch)
	}
	if r.Missed != 0 {
		_, errMissed := d.address(device.Span{Buffer: r.Missed, Bytes: 4}, 4)
		err = cmp.Or(err, errMissed)
	}
	table := g.Table(nil, scratch, r.Missed)
	for i, blocks := range g.Blocks() {
		if err == nil && blocks > 0 {
			k, _ := d.ctx.kernel(keys[i])
			err = d.driver.Launch(k, blocks, g.Variant.Threads, table, d.stream)
		}
	}
	return err
}

package gpu

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/cuda/internal/driver"
	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/queue"
)

// gpuDevice is one stream of a GPU, with a share of its memory.
type gpuDevice struct {
	info      device.Info
	group     *group
	ctx       *context
	driver    driver.Driver
	queue     *queue.Queue
	stream    driver.Stream
	workspace driver.Address // see render.WorkspaceBytes
	blas      multiplier
	marks     marks
	fourier   fourierPlans
	brake     brake
	members   sync.Map // of cliques, by their handles

	mu        sync.RWMutex
	buffers   map[device.Buffer]int64 // the live ones, with their bytes; nil after Close
	held      int64                   // the bytes of those buffers
	lastFree  atomic.Uint64           // the queue's serial after the latest Free
	unawaited atomic.Int64            // launches since the latest Finish
	closing   sync.Once

	// These belong to the queue's work.
	staging staging
	aside   aside
	inlets  map[*gpuDevice]*inlet
	table   []byte
	sent    driver.Event // follows the work before the latest exchange
}

// start is the queue's first work.
func (d *gpuDevice) start() (err error) {
	if d.stream, err = d.ctx.newStream(d.driver.NewStream); err != nil {
		return err
	}
	d.staging.ctx, d.staging.stream = d.ctx, d.stream
	allocate := func() (driver.Address, error) { return d.driver.Alloc(render.WorkspaceBytes) }
	if d.workspace, err = keep(d.ctx, allocate, d.driver.Free); err != nil {
		return err
	}
	return d.driver.Fill(d.workspace, 0, render.WorkspaceBytes, d.stream)
}

func (d *gpuDevice) Info() device.Info { return d.info }

// submit queues work, which may run at once if it is quick.
func (d *gpuDevice) submit(quick bool, work func() error) {
	if quick {
		d.queue.Quick(work)
	} else {
		d.queue.Submit(work)
	}
}

// Close leaves it to Finish to report a failure of queued work.
func (d *gpuDevice) Close() (err error) {
	d.closing.Do(func() {
		d.leaveCliques()
		d.queue.Always(func(error) error { return d.driver.FinishStream(d.stream) })
		failure := d.queue.Close()
		err = d.ctx.do(func() error { return cmp.Or(d.staging.free(), d.brake.free(d.driver), d.freeAll()) })
		d.marks.pass(^uint64(0))
		if d.group.unclosed.Add(-1) == 0 {
			err = cmp.Or(err, d.group.release())
		}
		if failure != nil {
			err = nil // after a fault on the GPU, every call of the driver only repeats it
		}
	})
	return err
}

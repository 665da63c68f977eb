package cpu

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The work that a core takes at a time: so many points of a routine, or points of a program that cost so much.
const (
	taskPoints = 1 << 16
	taskCost   = 1 << 16
)

// job is one box of a launch, ready to run. The cores share it, and only read it.
type job struct {
	code    *code
	scalars []kernel.Scalar
	box     *device.Box
	buffers [kernel.MaxOperands]unsafe.Pointer
	grid    grid
	streams bool // the output, past the caches
}

// launching is a launch on its way through a queue. It is pooled with its work, so that a launch allocates nothing.
type launching struct {
	job
	device *cpuDevice
	launch *device.Launch
	work   func() error
}

var launchings sync.Pool

func (d *cpuDevice) Compile(l *device.Launch) (int, error) {
	if p := l.Program; p.Operands > kernel.MaxOperands {
		return 0, fmt.Errorf("a kernel has %d operands, and the limit is %d", p.Operands, kernel.MaxOperands)
	}
	if _, fresh := compiled(l.Program); fresh {
		return 1, nil
	}
	return 0, nil
}

func (d *cpuDevice) launching(l *device.Launch) *launching {
	q, ok := launchings.Get().(*launching)
	if !ok {
		q = new(launching)
		q.work = q.runBoxes
	}
	q.device, q.launch, q.scalars = d, l, l.Scalars
	q.code, _ = compiled(l.Program)
	return q
}

func (d *cpuDevice) Launch(l *device.Launch) {
	q, points := d.launching(l), 0
	for i := range l.Boxes {
		points += l.Boxes[i].Points()
	}
	d.submit(points*q.code.cost <= quickCost, q.work)
}

func (q *launching) runBoxes() error {
	d, l, j := q.device, q.launch, &q.job
	defer func() {
		q.device, q.launch, q.scalars, q.box = nil, nil, nil, nil
		clear(q.buffers[:len(q.code.sizes)])
		launchings.Put(q)
	}()
	for i := range l.Boxes {
		j.box = &l.Boxes[i]
		if err := d.locate(j); err != nil {
			return err
		}
		if err := j.run(); err != nil {
			return err
		}
	}
	return nil
}

// locate finds the buffers of a box, and makes sure that it stays within them.
func (d *cpuDevice) locate(j *job) error {
	for slot, size := range j.code.sizes {
		access := &j.box.Operands[slot]
		if size == 0 || j.code.indexed[slot] && access.Limit <= 0 {
			continue
		}
		owner, err := d.group.member(access.Device)
		if err != nil {
			return err
		}
		data, err := owner.memory.buffer(access.Buffer)
		if err != nil {
			return fmt.Errorf("operand %d: %w", slot, err)
		}
		if low, high := access.Reach(j.box.Shape, j.code.indexed[slot]); low < 0 || high >= len(data)/size {
			return fmt.Errorf("operand %d reaches elements %d to %d of a buffer of %d", slot, low, high, len(data)/size)
		}
		j.buffers[slot] = start(data)
	}
	return nil
}

func (j *job) run() error {
	j.grid.cut(j.box)
	j.streams = false
	if j.code.program.Statement.Action == kernel.Reduce {
		return j.reduce()
	}
	// An output that is also read is in the cache by the time that it is written.
	j.streams = j.box.Points()*j.code.sizes[kernel.Output] >= streamedBytes &&
		!slices.Contains(j.buffers[kernel.Output+1:len(j.code.sizes)], j.buffers[kernel.Output])
	if row := j.gatheredRow(); row > 0 {
		return j.gatherRows(row)
	}
	return j.spread(j.grid.keptTiles, j.grid.points, (*frame).write)
}

// spread does n pieces of work, each of about that many points, on as many cores as they deserve.
func (j *job) spread(n, points int, do func(f *frame, piece int)) error {
	tasks := min(n, n*points*j.code.cost/taskCost)
	if tasks <= 1 {
		j.serve(0, n, do)
		return nil
	}
	// Few, long tasks keep the cores on different pages, and the prefetchers busy.
	tasks = min(tasks, maxTasks)
	return parallel(tasks, func(task int) {
		from, to := share(n, tasks, task)
		j.serve(from, to, do)
	})
}

// maxTasks is enough to balance the cores of a large machine.
const maxTasks = 512

func (j *job) serve(from, to int, do func(f *frame, piece int)) {
	f := newFrame(j)
	defer f.release()
	for piece := from; piece < to; piece++ {
		do(f, piece)
	}
}

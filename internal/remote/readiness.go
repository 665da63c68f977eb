package remote

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// maxPrepared bounds a device's cache of answers, whose keys have lengths and offsets.
const maxPrepared = 1 << 12

// work is a program or a user's kernel, on a kind of device. It needs no scratch, and if one device accepts it, so do
// the others. So only the first is asked, and only its compilation is counted. The others compile it when it is launched.
type work struct {
	kind    string
	program *kernel.Program
	kernel  string
}

type preparation struct {
	scratch int64
	gathers bool
}

func (d *proxy) Compile(l *device.Launch) (int, error) {
	return d.ready(work{kind: d.kind, program: l.Program}, func() command { return &compile{l} })
}

func (d *proxy) ready(w work, question func() command) (compiled int, err error) {
	c := d.client
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ready[w] {
		return 0, c.failure
	}
	answer, err := d.ask(question())
	c.ready[w] = err == nil
	return answer.compiled, err
}

func (d *proxy) Prepare(r device.Routine) (scratch int64, compiled int, err error) {
	if t, ok := r.(device.Threads); ok {
		compiled, err = d.ready(work{kind: d.kind, kernel: t.Kernel.Key()}, func() command { return &prepare{r} })
		return 0, compiled, err
	}
	d.client.mu.Lock()
	defer d.client.mu.Unlock()
	p, err := d.prepare(r)
	compiled, d.uncounted = d.uncounted, 0
	return p.scratch, compiled, err
}

func (d *proxy) prepare(r device.Routine) (preparation, error) {
	key := keyOf(r)
	if p, known := d.prepared[key]; known {
		return p, d.client.failure
	}
	answer, err := d.ask(&prepare{r})
	p := preparation{answer.number, answer.gathers}
	if len(d.prepared) >= maxPrepared {
		clear(d.prepared)
	}
	if d.uncounted += answer.compiled; err == nil {
		d.prepared[key] = p
	}
	return p, err
}

// keyOf is the same for routines that differ only in their scalars and in the names of their buffers.
func keyOf(r device.Routine) string {
	var buffers []device.Buffer
	w := wire{data: make([]byte, 0, 64), keying: true, buffer: func(b device.Buffer) device.Buffer {
		buffers = append(buffers, b)
		return device.Buffer(1 + slices.Index(buffers, b))
	}}
	carry(&w, &r)
	return string(w.data)
}

// gatherer is the proxy of a device.Gatherer.
type gatherer struct{ *proxy }

// Gathers leaves an error to the Prepare that follows.
func (d gatherer) Gathers(g device.Gather) bool {
	d.client.mu.Lock()
	defer d.client.mu.Unlock()
	p, _ := d.prepare(g)
	return p.gathers
}

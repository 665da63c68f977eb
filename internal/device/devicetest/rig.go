package devicetest

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// rig is the state of one test.
type rig struct {
	*testing.T
	devices []device.Device
	source  *rand.ChaCha8
	random  *rand.Rand
	arrays  map[handle]*array
}

type handle struct {
	device int
	buffer device.Buffer
}

// array is a buffer, with a mirror of what it should hold.
type array struct {
	handle
	dtype  kernel.DType
	mirror []byte
}

func newRig(t *testing.T, devices []device.Device) *rig {
	t.Cleanup(func() {
		for _, d := range devices {
			if err := d.Close(); err != nil {
				t.Errorf("closing %s: %v", d.Info().Name, err)
			}
		}
	})
	source := rand.NewChaCha8([32]byte{})
	return &rig{T: t, devices: devices, source: source, random: rand.New(source), arrays: map[handle]*array{}}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) finish(id int) {
	r.Helper()
	r.must(r.devices[id].Finish(r.devices[id].Record()))
}

// upload puts a copy of data on a device.
func (r *rig) upload(id int, t kernel.DType, data []byte) *array {
	r.Helper()
	buffer, err := r.devices[id].Alloc(int64(len(data)))
	r.must(err)
	a := &array{handle{id, buffer}, t, bytes.Clone(data)}
	r.arrays[a.handle] = a
	r.devices[id].Upload(a.span(0, len(data)), data)
	return a
}

// generate puts n elements on device 0.
func (r *rig) generate(t kernel.DType, n int, element func(i int) kernel.Scalar) *array {
	data := make([]byte, n*t.Size())
	for i := range n {
		element(i).Cast(t).Put(data, i)
	}
	return r.upload(0, t, data)
}

// whole puts n random whole numbers on device 0, from low to high. Their sums are exact in any order.
func (r *rig) whole(t kernel.DType, n, low, high int) *array {
	choices := make([]kernel.Scalar, min(n, 256))
	for i := range choices {
		draw := func() float64 { return float64(r.between(low, high)) }
		choices[i] = kernel.Complex(complex(draw(), draw())).Cast(t)
		if t == kernel.Bool {
			choices[i] = kernel.Boolean(i%2 == 0)
		}
	}
	data := make([]byte, n*t.Size())
	for i, choice := range r.noise(n) {
		choices[int(choice)%len(choices)].Put(data, i)
	}
	return r.upload(0, t, data)
}

func (r *rig) download(a *array) []byte {
	r.Helper()
	data := make([]byte, len(a.mirror))
	r.devices[a.device].Download(data, a.span(0, len(data)))
	r.finish(a.device)
	return data
}

// expectBytes checks that an array holds the bytes of its mirror.
func (r *rig) expectBytes(what string, a *array) {
	r.Helper()
	got := r.download(a)
	if bytes.Equal(got, a.mirror) {
		return
	}
	for i := range a.len() {
		if g, w := kernel.ScalarAt(got, a.dtype, i), a.at(i); g != w {
			r.Fatalf("%s: element %d of %d on device %d is %v, want %v", what, i, a.len(), a.device, g, w)
		}
	}
}

func (r *rig) noise(n int) []byte {
	data := make([]byte, n)
	_, err := r.source.Read(data)
	r.must(err)
	return data
}

func (r *rig) between(low, high int) int { return low + r.random.IntN(high-low+1) }

func pick[T any](r *rig, choices ...T) T { return choices[r.random.IntN(len(choices))] }

func (a *array) len() int { return len(a.mirror) / a.dtype.Size() }

func (a *array) at(i int) kernel.Scalar { return kernel.ScalarAt(a.mirror, a.dtype, i) }

func (a *array) span(offset, bytes int) device.Span {
	return device.Span{Buffer: a.buffer, Offset: int64(offset), Bytes: int64(bytes)}
}

func (a *array) access(offset int, strides ...int) device.Access {
	return device.Access{Device: a.device, Buffer: a.buffer, Offset: offset, Strides: strides}
}

var routineSizes = []int{1, 33, 1000, 70_001}

// call runs a routine on scratch that is full of noise.
func (r *rig) call(routine device.Routine) { r.prepare(routine)() }

// prepare does all of call that may wait, and returns the rest.
func (r *rig) prepare(routine device.Routine) (queue func()) {
	needed, _, err := r.devices[0].Prepare(routine)
	r.must(err)
	var scratch device.Buffer
	if needed > 0 {
		scratch = r.upload(0, kernel.Uint8, r.noise(int(needed))).buffer
	}
	return func() { r.devices[0].Call(routine, scratch) }
}

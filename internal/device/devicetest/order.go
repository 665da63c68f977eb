package devicetest

import (
	"bytes"
	"errors"
	"sync"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// increment returns the launch dst = src + 1 over arrays of Uint8, compiled for dst's device.
func (r *rig) increment(dst, src *array) *device.Launch {
	var b kernel.Builder
	l := &device.Launch{
		Program: b.Store(apply(&b, kernel.Add, b.Load(kernel.Uint8), b.Param(kernel.Uint8))),
		Scalars: []kernel.Scalar{kernel.Int(1).Cast(kernel.Uint8)},
		Boxes:   []device.Box{{Shape: []int{dst.len()}, Operands: []device.Access{dst.access(0, 1), src.access(0, 1)}}},
	}
	_, err := r.devices[dst.device].Compile(l)
	r.must(err)
	return l
}

// raised returns what n increments make of some bytes.
func raised(data []byte, n int) []byte {
	sum := make([]byte, len(data))
	for i, v := range data {
		sum[i] = v + byte(n)
	}
	return sum
}

// delay queues slow work that ends by adding one to each element of a.
func (r *rig) delay(a *array) {
	slow := r.upload(a.device, kernel.Uint8, make([]byte, 1<<20))
	for range 3 {
		r.devices[a.device].Launch(r.increment(slow, slow))
	}
	r.devices[a.device].Launch(r.increment(a, a))
	a.mirror = raised(a.mirror, 1)
}

// testQueueOrder queues large and small work on one buffer without waiting, and frees it at once.
func testQueueOrder(r *rig) {
	const size, rounds = 1 << 20, 6
	d, a := r.devices[0], r.upload(0, kernel.Uint8, make([]byte, size))
	launch := r.increment(a, a)
	var got, want [rounds][]byte
	for round := range rounds {
		data, patch := r.noise(size), r.noise(16)
		d.Upload(a.span(0, size), data)
		d.Launch(launch)
		d.Upload(a.span(size-len(patch), len(patch)), patch)
		d.Launch(launch)
		got[round], want[round] = make([]byte, size), append(raised(data[:size-len(patch)], 2), raised(patch, 1)...)
		d.Download(got[round], a.span(0, size))
	}
	d.Free(a.buffer)
	r.expectBytes("a buffer made after a Free", r.upload(0, kernel.Uint8, r.noise(size)))
	for round := range rounds {
		if !bytes.Equal(got[round], want[round]) {
			r.Errorf("round %d ran out of order", round)
		}
	}
}

func testSeveralGoroutines(r *rig) {
	const rounds = 50
	d := r.devices[0]
	var arrays []*array
	var running sync.WaitGroup
	for i := range 6 {
		a := r.upload(0, kernel.Uint8, r.noise(1<<(3*i)))
		arrays, a.mirror = append(arrays, a), raised(a.mirror, rounds)
		launch := r.increment(a, a)
		running.Go(func() {
			for range rounds {
				d.Launch(launch)
				buffer, err := d.Alloc(100)
				if err = errors.Join(err, d.Finish(d.Record())); err != nil {
					r.Error(err)
					return
				}
				d.Free(buffer)
			}
		})
	}
	running.Wait()
	for _, a := range arrays {
		r.expectBytes("after launches from several goroutines", a)
	}
}

func testEvents(r *rig) {
	first, second := r.devices[0], r.devices[1]
	empty := first.Record()
	r.must(first.Finish(empty))
	a := r.upload(0, kernel.Uint8, r.noise(1000))
	r.delay(a)
	got := make([]byte, a.len())
	first.Download(got, a.span(0, len(got)))
	downloaded := first.Record()
	for range 2000 { // so that a device which reuses its events has reused this one
		first.Record()
	}
	r.must(first.Finish(downloaded))
	if !bytes.Equal(got, a.mirror) {
		r.Error("Finish returned before the work that its event follows")
	}
	r.must(first.Finish(empty))
	r.must(first.Finish(downloaded))

	// Devices that wait for each other in turn must not hang.
	r.needRoute(device.Paired)
	for range 10 {
		second.Wait(downloaded)
		first.Wait(second.Record())
		second.Wait(first.Record())
	}
	r.finish(0)
	r.finish(1)
}

// testFork has a forked launch follow slow work, and precede what comes after the join.
func testFork(r *rig) {
	const size, rounds = 1<<21 + 3, 5
	d := r.devices[0]
	a, beside := r.upload(0, kernel.Uint8, r.noise(size)), r.upload(0, kernel.Uint8, r.noise(10))
	for range rounds {
		r.delay(a)
		d.Fork(r.increment(a, a))
		d.Launch(r.increment(beside, beside))
		d.Join()
	}
	a.mirror, beside.mirror = raised(a.mirror, rounds), raised(beside.mirror, rounds)
	r.expectBytes("after forks", a)
	r.expectBytes("beside forks", beside)
}

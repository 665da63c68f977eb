package gpu

import (
	"flag"
	"fmt"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/render"
	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var sweep = flag.Bool("sweep", false, "run BenchmarkKernels with other tunings too")

const (
	f32    = kernel.Float32
	side   = 1 << 14
	points = side * side
)

type workload struct {
	name    string
	program *kernel.Program
	box     device.Box
	bytes   int // that must move for each point
	scalars []kernel.Scalar
}

func workloads(n int) []workload {
	on := func(name string, p *kernel.Program, bytes, reduced int, shape []int, change func(o []device.Access)) workload {
		w := workload{name: name, program: p, box: sample.Dense(p, reduced, shape...), bytes: bytes}
		if change != nil {
			change(w.box.Operands)
		}
		return w
	}
	flat, square, four := []int{n}, []int{n / side, side}, sample.Add(f32, f32, f32, f32)
	add, addBytes, sum := sample.Add(f32, f32), sample.Add(kernel.Uint8, kernel.Uint8), sample.Reduce(kernel.Sum, false, f32)
	shuffle := on("shuffle", sample.Shuffle(f32), 8, 0, flat, func(o []device.Access) {
		o[2] = device.Access{Strides: []int{0}, Pitch: 1, Limit: n}
	})
	shuffle.scalars = []kernel.Scalar{kernel.Uint(42), kernel.Int(int64(n))}
	return []workload{
		on("muladd", sample.MulAdd(), 16, 0, flat, nil),
		on("fusedsum", sample.FusedSum(), 12, 1, flat, nil),
		shuffle,
		on("copy", sample.Add(f32), 8, 0, flat, nil),
		on("add", add, 12, 0, flat, nil),
		on("mixed", sample.Add(f32, kernel.Int8), 9, 0, flat, nil),
		on("bytes", addBytes, 3, 0, flat, nil),
		on("arange", sample.Arange(f32), 4, 0, flat, nil),
		on("broadcast", add, 8, 0, square, func(o []device.Access) { o[2].Strides = []int{1, 0} }),
		on("shifted", add, 12, 0, []int{n - 1}, func(o []device.Access) { o[2].Offset = 1 }),
		on("shiftedbytes", addBytes, 3, 0, []int{n - 1}, func(o []device.Access) { o[2].Offset = 1 }),
		{name: "stencil", program: four, box: sample.Stencil(four, n/side, side), bytes: 8},
		on("transpose", sample.Add(f32), 8, 0, square, func(o []device.Access) { o[1].Strides = []int{1, n / side} }),
		on("sum", sum, 4, 1, flat, nil),
		on("rowsums", sum, 4, 1, square, nil),
		on("shortrowsums", sum, 4, 1, []int{n / 12, 12}, nil),
		on("columnsums", sum, 4, 1, square, func(o []device.Access) { o[1].Strides = []int{1, n / side} }),
		on("fewcolumnsums", sum, 4, 1, []int{3, n / 3}, func(o []device.Access) { o[1].Strides = []int{1, 3} }),
	}
}

// random returns n whole numbers of type t, of that many bits.
func random(b *testing.B, d device.Device, t kernel.DType, n, bits int) device.Span {
	s, p := alloc(b, d, n*t.Size()), sample.Random(t)
	d.Launch(compile(b, d, p, sample.Dense(p, 0, n), []device.Span{s}, kernel.Uint(uint64(s.Buffer)), kernel.Uint(uint64(64-bits))))
	return s
}

// timed runs a benchmark of queued work, after a warm-up.
func timed(b *testing.B, name string, devices []device.Device, bytes int, prepare func() (queue func())) {
	b.Run(name, func(b *testing.B) {
		finish := func() {
			for _, d := range devices {
				must(b, d.Finish(d.Record()))
			}
		}
		queue := prepare()
		queue()
		finish()
		b.SetBytes(int64(bytes))
		b.ResetTimer()
		for range b.N {
			queue()
		}
		finish()
	})
}

func benchmarkKernels(b *testing.B, c Config, count int, take func([]workload) []workload) {
	devices, n := open(b, c, count), points/count
	spans := make([][]device.Span, count)
	for i, d := range devices {
		for range 4 {
			spans[i] = append(spans[i], random(b, d, f32, n, 24))
		}
	}
	for k, w := range take(workloads(n)) {
		timed(b, w.name, devices, w.bytes*points, func() func() {
			var launches []*device.Launch
			for i, d := range devices {
				s := spans[i]
				if w.name == "stencil" {
					s = []device.Span{s[0], s[1], s[1], s[1], s[1]}
				}
				launches = append(launches, compile(b, d, w.program, workloads(n)[k].box, s, w.scalars...))
			}
			return func() {
				for i, d := range devices {
					d.Launch(launches[i])
				}
			}
		})
	}
}

// BenchmarkKernels runs over 2^28 points. Its MB/s count each byte that must be read or written once.
func BenchmarkKernels(b *testing.B) {
	c, all := onGPU(b), func(w []workload) []workload { return w }
	b.Run("one", func(b *testing.B) { benchmarkKernels(b, c, 1, all) })
	b.Run("four", func(b *testing.B) { benchmarkKernels(b, c, 4, func(w []workload) []workload { return w[:2] }) })
	if !*sweep {
		return
	}
	for _, change := range []func(t *render.Tuning){
		func(t *render.Tuning) { t.Threads /= 2 },
		func(t *render.Tuning) { t.Threads *= 2 },
		func(t *render.Tuning) { t.Threads *= 4 },
		func(t *render.Tuning) { t.MapBytes, t.ReduceBytes = t.MapBytes/4, t.ReduceBytes/4 },
		func(t *render.Tuning) { t.MapBytes, t.ReduceBytes = t.MapBytes/2, t.ReduceBytes/2 },
		func(t *render.Tuning) { t.MapBytes, t.ReduceBytes = t.MapBytes*2, t.ReduceBytes*2 },
		func(t *render.Tuning) { t.ReduceBlocks /= 4 },
		func(t *render.Tuning) { t.ReduceBlocks *= 4 },
	} {
		c.Tuning = render.Default
		change(&c.Tuning)
		b.Run(fmt.Sprint(c.Tuning), func(b *testing.B) { benchmarkKernels(b, c, 1, all) })
	}
}

func BenchmarkRoutines(b *testing.B) {
	devices := open(b, onGPU(b), 1)
	d := devices[0]
	keys, places, ordinals := random(b, d, kernel.Int32, points, 28), alloc(b, d, 4*points), alloc(b, d, 4*points)
	call := func(r device.Routine, before func()) func() func() {
		return func() func() {
			bytes, _, err := d.Prepare(r)
			must(b, err)
			scratch := alloc(b, d, int(bytes)).Buffer
			return func() { before(); d.Call(r, scratch) }
		}
	}
	for _, count := range []int{1, 4, 8, 256, 4096} {
		r := device.Bucket{
			N: points, Keys: keys.Buffer, Type: kernel.Int32,
			Places: places.Buffer, Ordinals: ordinals.Buffer, Counts: alloc(b, d, 8*count).Buffer,
		}
		for i := range count {
			r.Bins = append(r.Bins, device.Bin{Start: i * points / count, Step: 1, Count: points / count})
		}
		timed(b, fmt.Sprint("bucket", count), devices, 16*points, call(r, func() {}))
	}
	take := sample.Take(f32, kernel.Int32)
	box := sample.Dense(take, 0, points)
	box.Operands[2] = device.Access{Strides: []int{0}, Pitch: 1, Limit: points}
	timed(b, "gather", devices, 12*points, call(device.Gather{Launch: compile(b, d, take, box, []device.Span{places, keys, ordinals})}, func() {}))
	p := sample.Add(kernel.Int32)
	refill := compile(b, d, p, sample.Dense(p, 0, points), []device.Span{places, keys})
	timed(b, "keeplast", devices, 4*points,
		call(device.KeepLast{N: points, Keys: places.Buffer, KeyType: kernel.Int32}, func() { d.Launch(refill) }))
}

func BenchmarkTransfers(b *testing.B) {
	c, host := onGPU(b), make([]byte, 1<<30)
	for i := range host {
		host[i] = byte(i)
	}
	for _, c.Isolate = range []bool{false, true} {
		devices := open(b, c, 2)
		spans := []device.Span{alloc(b, devices[0], len(host)), alloc(b, devices[1], len(host))}
		run := func(name string, queue func()) { timed(b, name, devices, len(host), func() func() { return queue }) }
		send := func(from, to int) func() {
			return func() {
				devices[from].Exchange([]device.Message{{Peer: to, Span: spans[from]}}, nil)
				devices[to].Exchange(nil, []device.Message{{Peer: from, Span: spans[to]}})
			}
		}
		if c.Isolate {
			run("peercopy", send(0, 1))
			run("staged", send(1, 0))
		} else {
			run("upload", func() { devices[0].Upload(spans[0], host) })
			run("download", func() { devices[0].Download(host, spans[0]) })
			run("message", send(0, 1))
		}
	}
}

func BenchmarkLatency(b *testing.B) {
	devices := open(b, onGPU(b), 1)
	d, p, host := devices[0], sample.Add(f32, f32), make([]byte, 4096)
	in, out := random(b, d, f32, 1024, 24), alloc(b, d, len(host))
	l := compile(b, d, p, sample.Dense(p, 0, 1024), []device.Span{out, in, in})
	run := func(name string, queue func()) { timed(b, name, devices, 0, func() func() { return queue }) }
	run("launch", func() {
		_, err := d.Compile(l)
		must(b, err)
		d.Launch(l)
	})
	run("upload", func() { d.Upload(in, host) })
	run("roundtrip", func() {
		d.Launch(l)
		download(b, d, out)
	})
}

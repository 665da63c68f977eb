package gpu

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/cuda/internal/sample"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/device/devicetest"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestConformance(t *testing.T) {
	plain := onGPU(t)
	isolated, tuned := plain, plain
	isolated.Isolate = true
	tuned.Tuning.Small = 64 // so that the suite's small boxes get the variants of large ones
	for name, c := range map[string]Config{"plain": plain, "isolated": isolated, "tuned": tuned} {
		t.Run(name, func(t *testing.T) {
			devicetest.Run(t, func(t *testing.T, count int) []device.Device { return open(t, c, count) })
		})
	}
}

// runOn carries a launch out on fresh buffers of seeded numbers, and returns the output's buffer.
// Each box has its own part of that, unless the statement folds.
func runOn(t *testing.T, d device.Device, p *kernel.Program, boxes []device.Box) []byte {
	l := &device.Launch{Program: p, Boxes: slices.Clone(boxes)}
	lengths := make([]int, p.Operands)
	for i := range l.Boxes {
		b := &l.Boxes[i]
		b.Operands = slices.Clone(b.Operands)
		if !p.Statement.Fold {
			b.Operands[kernel.Output].Offset += (lengths[kernel.Output] + 15) / 16 * 16
		}
		for slot, a := range b.Operands {
			_, last := a.Reach(b.Shape, false)
			lengths[slot] = max(lengths[slot], last+1)
		}
	}
	types := []kernel.DType{p.Type}
	for _, node := range p.Nodes {
		if node.Form == kernel.Load || node.Form == kernel.Position {
			types = append(types, node.Type)
		}
	}
	r := rand.New(rand.NewPCG(5, 6))
	var spans []device.Span
	for slot, dtype := range types {
		data := make([]byte, min(lengths[slot], 10007)*dtype.Size())
		for i := range len(data) / dtype.Size() {
			value := kernel.Int(r.Int64N(50)) // whose sums are exact in any order
			if dtype.IsInteger() && p.Type.IsInteger() {
				value = kernel.Uint(r.Uint64())
			}
			value.Cast(dtype).Put(data, i)
		}
		spans = append(spans, upload(t, d, bytes.Repeat(data, lengths[slot]/10007+1)[:lengths[slot]*dtype.Size()]))
		defer d.Free(spans[slot].Buffer)
		for _, b := range l.Boxes {
			b.Operands[slot].Buffer = spans[slot].Buffer
		}
	}
	_, err := d.Compile(l)
	must(t, err)
	d.Launch(l)
	return download(t, d, spans[kernel.Output])
}

func TestTunedKernelsAgreeWithTheCPU(t *testing.T) {
	c := onGPU(t)
	c.Tuning.Small = 200
	gpu, reference := open(t, c, 1)[0], openCPU(t)
	const f32 = kernel.Float32
	for i, p := range []*kernel.Program{
		sample.Add(f32, f32), sample.Add(kernel.Uint8, kernel.Uint8), sample.Add(kernel.Float16), sample.Arange(kernel.Int32),
		sample.Add(kernel.Int16, kernel.Float64), sample.Add(kernel.Complex64, f32),
		sample.Reduce(kernel.Sum, false, f32), sample.Reduce(kernel.Sum, true, f32, kernel.Int8),
		sample.Reduce(kernel.Sum, false, kernel.Uint8), sample.Reduce(kernel.Sum, false, kernel.Complex128),
		sample.Reduce(kernel.Max, true, kernel.Int8, kernel.Int8), sample.Reduce(kernel.Min, false, kernel.BFloat16),
		// NVRTC 13.0 gets extremes of narrow sums wrong, if it sees how narrow they are.
		sample.Reduce(kernel.Min, false, kernel.Uint8, kernel.Uint8), sample.Reduce(kernel.Max, false, kernel.Int16, kernel.Int16),
		sample.Clamp(kernel.Int8), sample.Clamp(kernel.Uint8), sample.Clamp(kernel.Int16), sample.Clamp(kernel.Int32),
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(7, uint64(i)))
			for range 40 {
				boxes := make([]device.Box, 1+r.IntN(2)*r.IntN(16))
				for k := range boxes {
					boxes[k] = sample.RandomBox(r, p, []int{100, 5000, 400_000}[r.IntN(3)]/len(boxes)+1)
				}
				if !bytes.Equal(runOn(t, gpu, p, boxes), runOn(t, reference, p, boxes)) {
					t.Fatalf("the results differ over %+v", boxes)
				}
			}
		})
	}
}

func TestIndicesBeyond32Bits(t *testing.T) {
	const rows, columns = 1<<16 + 1, 1<<16 + 256
	d := open(t, onGPU(t), 1)[0]
	if d.Info().Memory < 2*rows*columns {
		t.Skip("this needs 8 GiB of GPU memory")
	}
	data, total := alloc(t, d, rows*columns), alloc(t, d, 8)
	fill, sum := sample.Arange(kernel.Uint8), sample.Reduce(kernel.Sum, false, kernel.Uint8)
	d.Launch(compile(t, d, fill, sample.Dense(fill, 0, rows, columns), []device.Span{data}))
	shifted := sample.Dense(sum, 1, rows*columns-1) // leaves out a zero
	shifted.Operands[1].Offset = 1
	for _, b := range []device.Box{sample.Dense(sum, 2, rows, columns), shifted} {
		d.Launch(compile(t, d, sum, b, []device.Span{total, data}))
		if got, want := kernel.ScalarAt(download(t, d, total), kernel.Uint64, 0), kernel.Uint(rows*columns/2*255); got != want {
			t.Errorf("the sum over %v is %v, want %v", b.Shape, got, want)
		}
	}
}

// The suite's keys are too few for a warp to load more than once.
func TestLongBucketsAgreeWithTheCPU(t *testing.T) {
	const n = 9_000_001
	gpu, reference := open(t, onGPU(t), 1)[0], openCPU(t)
	keys, r := make([]byte, 4*n), rand.New(rand.NewPCG(8, 9))
	for i := range n {
		kernel.Int(r.Int64N(10_000)-100).Cast(kernel.Int32).Put(keys, i)
	}
	for _, count := range []int{1, 3, 8, 9, 300} {
		bucket := device.Bucket{N: n, Type: kernel.Int32}
		for i := range count {
			bucket.Bins = append(bucket.Bins, device.Bin{Start: i*(9000/count) - 50, Step: 1, Count: 8000 / count})
		}
		var results [2][]byte
		for i, d := range []device.Device{gpu, reference} {
			places, ordinals, counts := upload(t, d, keys), upload(t, d, keys), alloc(t, d, 8*count)
			bucket.Keys, bucket.Places, bucket.Ordinals, bucket.Counts = upload(t, d, keys).Buffer, places.Buffer, ordinals.Buffer, counts.Buffer
			call(t, d, bucket)
			results[i] = slices.Concat(download(t, d, counts), download(t, d, places), download(t, d, ordinals))
		}
		if !bytes.Equal(results[0], results[1]) {
			t.Errorf("the results for %d bins differ", count)
		}
	}
}

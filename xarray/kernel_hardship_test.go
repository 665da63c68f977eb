package xarray_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/algo/launch"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/gokernel/source"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// interruptible returns f as the prompt would launch it.
func interruptible(ctx context.Context, f any) launch.Hooked {
	return launch.Hooked{F: f, Hooks: launch.Hooks{Find: source.Find, Context: ctx}}
}

// A launch that finds a device full is built again, perhaps after its threads have run. It takes effect once, or not at all.
func TestALaunchOnNearlyFullDevicesTakesEffectOnceOrNever(t *testing.T) {
	const n, memory = 2048, 64 << 10
	t.Cleanup(useUsual)
	rapid.Check(t, func(t *rapid.T) {
		use(setup{4, rapid.SampledFrom([]device.Route{device.Direct, device.Paired, device.Relay}).Draw(t, "route"), memory})
		splitEagerly(t)
		outs, ins := tabulate(n, func(i int) int { return i % 7 }), tabulate(n, func(i int) int { return i % 5 })
		layout := rapid.SampledFrom([]xp.Layout{xp.Split(0), xp.Cyclic(0, 1), xp.Cyclic(0, 128)}).Draw(t, "layout")
		out, in := xp.From(outs, layout), xp.From(ins, layout)
		if rapid.Bool().Draw(t, "stale homes") {
			out.Slice("::4").Acquire(xp.Host)
		}
		before, reader := slices.Clone(outs), out.Add(0)
		ballast := xp.Zeros(4, rapid.IntRange(0, 55).Draw(t, "KiB of ballast")<<10, xp.Uint8).Eval()
		f, k := drawRaceFree(t), rapid.IntRange(1, 9).Draw(t, "k")
		if err := xp.Try(func() { xp.For(n, f, out, in, k) }); err == nil {
			sequentially(n, func(i int) { f(i, outs, ins, k) })
		} else if !engine.IsFull(err) {
			t.Fatal(err)
		}
		runtime.KeepAlive(ballast)
		same(t, "out, in and an earlier reader", [][]int{out.Ints(), in.Ints(), reader.Ints()}, [][]int{outs, ins, before})
	})
	xp.Collect()
	same(t, "bytes in use at the end", xp.Memory(0).InUse, 0)
}

func TestAnInterruptedLaunchTakesEffectWhollyOrNever(t *testing.T) {
	const n = 256
	count := func(i int, out, index []int) {
		for j := 0; j != index[0]; j++ {
			xp.AtomicAdd(out, index[i], 1)
		}
	}
	onEachMachine(t, func(t *testing.T) {
		out, index, done := xp.Zeros(n, xp.Int64), xp.Arange(n-1, -1, -1), 0
		var wg sync.WaitGroup
		wg.Go(func() { // whose launches no interrupt is meant for
			for range 40 {
				if err := xp.Try(func() { xp.For(n, count, xp.Zeros(n, xp.Int64), index) }); err != nil {
					t.Error(err)
				}
			}
		})
		for wait := range 40 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(wait*wait)*5*time.Microsecond)
			if err := xp.Try(func() { xp.For(n, interruptible(ctx, count), out, index) }); err == nil {
				done += n - 1
			} else if !errors.Is(err, context.DeadlineExceeded) {
				t.Error(err)
			}
			cancel()
			same(t, "the counts", out.Ints(), slices.Repeat([]int{done}, n))
		}
		wg.Wait()
	})
}

// halted is a device that somebody else has halted.
type halted struct{ device.Device }

func (h halted) Call(r device.Routine, scratch device.Buffer) {
	h.Halt(true)
	h.Device.Call(r, scratch)
}

func TestThreadsThatWereCutShortUnaskedChangeNothing(t *testing.T) {
	t.Cleanup(useUsual)
	install(2, 1<<20, func(d device.Device) device.Device { return halted{d} })
	out := xp.From([]int{1, 2})
	refuses(t, func() {
		xp.For(2, func(i int, out []int) {
			for out[i] = 5; out[i] != 0; out[i] += 2 {
			}
		}, out)
	}, "stopped the kernel before its end")
	prints(t, "[1 2]", out.Ints())
}

func scatterAndAdd[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64 | complex64 | complex128](i int, set, sum []T, index []int) {
	set[index[i]] += set[index[i]]
	xp.AtomicAdd(sum, index[i]%3, T(30))
}

func TestScatteredWritesAndAddsOfEveryDType(t *testing.T) {
	onEachMachine(t, func(t *testing.T) {
		for dtype, f := range map[xp.DType]any{
			xp.Int8: scatterAndAdd[int8], xp.Int16: scatterAndAdd[int16], xp.Int32: scatterAndAdd[int32], xp.Int64: scatterAndAdd[int64],
			xp.Uint8: scatterAndAdd[uint8], xp.Uint16: scatterAndAdd[uint16], xp.Uint32: scatterAndAdd[uint32], xp.Uint64: scatterAndAdd[uint64],
			xp.Float32: scatterAndAdd[float32], xp.Float64: scatterAndAdd[float64],
			xp.Complex64: scatterAndAdd[complex64], xp.Complex128: scatterAndAdd[complex128],
		} {
			set, sum := xp.Arange(9).AsType(dtype), xp.Ones(3, dtype, xp.Replicated())
			xp.For(6, f, set, sum, xp.From([]int{8, 1, 5, 3, 2, 7}))
			same(t, fmt.Sprint(dtype), fmt.Sprint(set.Abs().Ints(), sum.Abs().Ints()), "[0 2 4 6 4 10 6 14 16] [31 61 91]")
		}
	})
}

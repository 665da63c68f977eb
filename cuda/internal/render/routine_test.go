package render

import (
	"fmt"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestEveryRoutineCompiles(t *testing.T) {
	var b kernel.Builder
	nonzero := b.Store(b.Cast(b.Load(kernel.Float16), kernel.Bool))
	routines := []device.Routine{
		device.Bucket{N: 1, Type: kernel.Int32, Bins: make([]device.Bin, 1)},
		device.Bucket{N: 1, Type: kernel.Int64, Bins: make([]device.Bin, 1000)},
		device.Bucket{N: 1, Type: kernel.Int64, Bins: make([]device.Bin, 7)},
		device.Bucket{N: 1, Type: kernel.Int32, Bins: make([]device.Bin, 9)},
		device.KeepLast{N: 1, KeyType: kernel.Int32},
		device.KeepLast{N: 1 << 32, KeyType: kernel.Int64},
		device.Sort{Rows: 1, Length: 9, KeyType: kernel.Complex128, Payload: 1, PayloadType: kernel.Int64},
		device.Sort{Rows: 1, Length: 9, KeyType: kernel.Bool},
		device.Sort{Rows: 1, Length: 9999, KeyType: kernel.Complex128},
		device.Sort{Rows: 1, Length: 9999, KeyType: kernel.Float16, Payload: 1, PayloadType: kernel.Complex128},
		device.Sort{Rows: 1, Length: 1 << 30, KeyType: kernel.Float32},
		device.Sort{Rows: 1, Length: 9999, KeyType: kernel.Int64, Runs: []int{0, 1}},
		device.Search{Length: 1, N: 1, Type: kernel.Complex64},
		device.Extreme{How: kernel.Max, Type: kernel.Float32},
		device.Extreme{How: kernel.Min, Type: kernel.Int64},
		device.Scan{How: kernel.Prod, Type: kernel.Complex128, Outer: 1, Length: 1 << 20, Inner: 1},
		device.Mark{Marks: device.Marks{N: 1}, Program: nonzero, Inputs: []device.Access{{Strides: []int{1}}}},
		device.Compact{Type: kernel.Complex128, In: 1},
		device.Compact{Type: kernel.Int32},
		// The widest lines take the most shared memory, of which the compiler refuses too much.
		product(f32, skinnyLength, 1, 32, false), product(kernel.Float64, skinnyLength, 16, 1, false),
		product(f32, 32, 32, skinnyLength, true), product(kernel.Float64, 1, 11, skinnyLength, true),
	}
	for dtype := kernel.Uint64; dtype < kernel.NumDTypes; dtype++ {
		routines = append(routines, device.Scan{How: kernel.Reduction(dtype % 2), Type: dtype, Outer: 1, Length: 1 << (dtype % 3 * 10), Inner: 1})
	}
	for _, dtype := range []kernel.DType{kernel.Int64, kernel.Float32, kernel.Complex128} {
		routines = append(routines, device.Accumulate{Type: dtype, N: 1, Rows: 1, Outer: 1, Inner: 1})
	}
	for _, r := range routines {
		compiles(t, fmt.Sprintf("%T", r), 75, func() (string, error) {
			recipe, err := Routine(r, 0)
			return recipe.Unit.Source(), err
		})
	}
}

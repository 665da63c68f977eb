package gpu

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/cudac"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
)

// sides returns those of the squarest rectangle of n elements.
func sides(n int) (rows, columns int) {
	rows = 1
	for r := 2; r*r <= n; r++ {
		if n%r == 0 {
			rows = r
		}
	}
	return rows, max(n/rows, 1)
}

// packed returns a launch whose arrays lie column by column, from the middle one on, and what puts any buffers in that order.
func packed(in *replay.Input) (_ *replay.Input, pack func([][]byte) [][]byte) {
	packings := make([]gokernel.Packing, len(in.Lens))
	for i, n := range in.Lens {
		rows, columns := sides(n)
		packings[i].Digits = []gokernel.Digit{{Step: columns, Radix: rows, Pitch: 1}, {Step: 1, Radix: columns, Start: columns / 2, Pitch: rows}}
	}
	pack = func(buffers [][]byte) (moved [][]byte) {
		for i, data := range buffers {
			size := in.Kernel.Arrays[i].DType.Size()
			moved = append(moved, make([]byte, len(data)))
			for n := range in.Lens[i] {
				copy(moved[i][packings[i].Place(n)*size:], data[n*size:][:size])
			}
		}
		return moved
	}
	rows, columns := sides(in.Grid.League)
	teams := gokernel.Lattice{Axes: []gokernel.Stride{{Step: columns, Count: rows}, {Step: 1, Count: columns}}}
	return &replay.Input{Launch: in.Packed(teams, 3, packings), Buffers: pack(in.Buffers), Arrays: in.Arrays}, pack
}

func packedInputs(t *testing.T) (inputs []*replay.Input, kernels []*gokernel.Kernel) {
	inputs, kernels = randomInputs(t, 0, *randomKernels)
	for i, in := range inputs {
		var pack func([][]byte) [][]byte
		inputs[i], pack = packed(in)
		kernels[i] = inputs[i].Kernel
		wantFault, want := replayed(t, in)
		if fault, got := replayed(t, inputs[i]); !reflect.DeepEqual(fault, wantFault) || !slices.EqualFunc(got, pack(want), bytes.Equal) {
			t.Errorf("packed, %s gives other elements, or the fault %+v for %+v", in.Kernel.Name, fault, wantFault)
		}
	}
	return inputs, kernels
}

func TestPackedKernelsAgreeWithTheReference(t *testing.T) {
	t.Parallel()
	inputs, kernels := packedInputs(t)
	onEachGPU(t, kernels, func(t *testing.T, d device.Device) {
		for _, in := range inputs {
			agree(t, d, in)
		}
	})
}

func TestPackedKernelsCompileWithNVRTC(t *testing.T) {
	t.Parallel()
	compiler := findNVRTC(t)
	_, kernels := packedInputs(t)
	for i, k := range kernels {
		_, err := compiler.Compile(cudac.Source(k, i%2 == 1), 90)
		must(t, err)
	}
}

package cpu

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

func TestRadixSortIsStableHoweverTheKeysCluster(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	patterns := map[string]func() uint64{
		"spread":            r.Uint64,
		"few":               func() uint64 { return r.Uint64N(5) },
		"dense":             func() uint64 { return r.Uint64N(3000) },
		"near in last bits": func() uint64 { return r.Uint64N(4)<<62 | r.Uint64N(50) },
		"nested clusters":   func() uint64 { return r.Uint64() >> [...]int{0, 20, 40, 40, 40, 40, 40, 64}[r.IntN(8)] },
	}
	for _, name := range slices.Sorted(maps.Keys(patterns)) {
		for _, shape := range [][2]int{{50, 7}, {3, 1500}, {1, workspaceKeys}, {1, 2*workspaceKeys + 11}} {
			given, numbers := make([]uint64, shape[0]*shape[1]), make([]int64, shape[0]*shape[1])
			for i := range given {
				given[i], numbers[i] = patterns[name](), int64(i)
			}
			want := slices.Clone(numbers)
			for row := range slices.Chunk(want, shape[1]) {
				slices.SortFunc(row, func(i, j int64) int { return cmp.Or(cmp.Compare(given[i], given[j]), int(i-j)) })
			}
			keys, payload, bytes := slices.Clone(given), slices.Clone(numbers), 8*len(given)
			err := sorter{kernel.OrderOf(kernel.Uint64, false), 0, []column{
				{elements[byte](unsafe.Pointer(&keys[0]), bytes), alignedBytes(bytes), 8},
				{elements[byte](unsafe.Pointer(&payload[0]), bytes), alignedBytes(bytes), 8},
			}}.rows(shape[0], shape[1])
			if err != nil || !slices.Equal(payload, want) || !slices.EqualFunc(keys, want, func(key uint64, i int64) bool { return key == given[i] }) {
				t.Fatalf("keys that are %s, in shape %v, are not in stable order; the error is %v", name, shape, err)
			}
		}
	}
}

package cpu

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func (d *cpuDevice) accumulate(r device.Accumulate) error {
	switch r = r.Real(); r.Type {
	case kernel.Float32:
		return accumulate[float32, float64](&d.memory, r)
	case kernel.Float64:
		return accumulate[float64, float64](&d.memory, r)
	default:
		return accumulate[int64, int64](&d.memory, r)
	}
}

// accumulate cuts the keys into parts, by a rule that looks at the lengths alone, where the sums are
// few enough for each part to have its own.
func accumulate[V, W number](m *memory, r device.Accumulate) error {
	const maxParts, maxOwnSums = 16, 1 << 16
	args, t, size := arguments{memory: m}, kernel.Sum.Accumulator(r.Type), r.Outer*r.Rows*r.Inner
	keys, sums := typed[int64](&args, r.Keys, kernel.Int64, r.KeysOffset, r.N), typed[W](&args, r.Sums, t, 0, size)
	var values []V
	if r.Values != 0 {
		values = typed[V](&args, r.Values, r.Type, r.ValuesOffset, r.Outer*r.N*r.Inner)
	}
	if args.err != nil {
		return args.err
	}
	tables := [][]W{sums}
	for size <= maxOwnSums && len(tables) < min(maxParts, r.Outer*r.N*r.Inner/max(taskPoints, 16*size)) {
		tables = append(tables, slices.Repeat([]W{W(kernel.Sum.Neutral(t).Float64())}, size))
	}
	err := parallel(len(tables), func(part int) {
		from, to := share(r.N, len(tables), part)
		for outer := range r.Outer {
			var own []V
			if values != nil {
				own = values[(outer*r.N+from)*r.Inner:]
			}
			addRows(tables[part][outer*r.Rows*r.Inner:], keys[from:to], own, r.Rows, r.Inner)
		}
	})
	for _, table := range tables[1:] {
		for i, sum := range table {
			sums[i] += sum
		}
	}
	return err
}

// addRows adds each row of values, or of ones, to the row of sums that its key names.
func addRows[V, W number](sums []W, keys []int64, values []V, rows, width int) {
	for i, key := range keys {
		at := int(key + key>>63&int64(rows))
		switch {
		case uint(at) >= uint(rows):
		case values == nil:
			for j := range width {
				sums[at*width+j]++
			}
		default:
			row := sums[at*width:][:width]
			for j, value := range values[i*width:][:width] {
				row[j] += W(value)
			}
		}
	}
}

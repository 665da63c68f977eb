package devicetest

import (
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// strays are indices that no access admits. Some would pass if they were cut to 32 bits.
func strays(limit int) []int64 {
	return []int64{-1, int64(limit), int64(limit) + 1, 1 << 32, -1 << 32, math.MaxInt64, math.MinInt64}
}

// indexedRows makes an array of limit rows, and the access that takes a row by its index in a box of rows by columns.
func (r *rig) indexedRows(t kernel.DType, limit, columns int, d disorder) device.Access {
	access, size := r.arrange([]int{limit, columns}, 2, d, false)
	access.Buffer = r.whole(t, size, 1, 99).buffer
	access.Pitch, access.Limit, access.Strides[0] = access.Strides[0], limit, 0
	return access
}

// indexShapes gives the rows and the columns of the boxes.
var indexShapes = [][]int{{1, 1}, {5000, 1}, {301, 3}, {9, 700}}

func testGather(r *rig) {
	var trials []*trial
	for _, t := range sizedTypes {
		var b kernel.Builder
		p := b.Store(b.Gather(t, b.Load(kernel.Int64)))
		for i, shape := range indexShapes {
			limit := r.between(1, 2*shape[0])
			box := r.box(p, shape, 0, disorder(i))
			box.Operands[1] = r.generate(kernel.Int64, shape[0], func(int) kernel.Scalar {
				if r.random.IntN(8) == 0 {
					return kernel.Int(pick(r, strays(limit)...))
				}
				return kernel.Int(r.random.Int64N(int64(limit)))
			}).access(0, 1, 0)
			box.Operands[2] = r.indexedRows(t, limit, shape[1], disorder(i))
			trials = append(trials, r.newTrial(fmt.Sprint("gathering ", t), p, r.simplified(box)...))
		}
	}
	r.check(append(trials, r.shuffleTrial(70_001))...)
}

func (r *rig) shuffleTrial(n int) *trial {
	var b kernel.Builder
	p := b.Store(b.Gather(kernel.Float32, apply(&b, kernel.Permute, b.Param(kernel.Uint64), b.Position(), b.Param(kernel.Int64))))
	box := r.box(p, []int{n}, 0, plain)
	box.Operands[2] = r.generate(kernel.Float32, n, func(i int) kernel.Scalar { return kernel.Int(int64(i)) }).access(0, 0)
	box.Operands[2].Pitch, box.Operands[2].Limit = 1, n
	t := r.newTrial("shuffling", p, box)
	t.launch.Scalars = []kernel.Scalar{kernel.Uint(r.random.Uint64()), kernel.Int(int64(n))}
	return t
}

func testScatter(r *rig) {
	var trials []*trial
	for _, t := range sizedTypes {
		var b kernel.Builder
		p := b.Scatter(b.Load(t), b.Load(kernel.Int64))
		for i, shape := range indexShapes {
			limit := shape[0] + r.between(0, 5)
			box, rows := r.box(p, shape, 0, disorder(i)), r.random.Perm(limit)
			box.Operands[2] = r.generate(kernel.Int64, shape[0], func(row int) kernel.Scalar {
				if r.random.IntN(8) == 0 {
					return kernel.Int(pick(r, strays(limit)...))
				}
				return kernel.Int(int64(rows[row]))
			}).access(0, 1, 0)
			box.Operands[kernel.Output] = r.indexedRows(t, limit, shape[1], disorder(i))
			trials = append(trials, r.newTrial(fmt.Sprint("scattering ", t), p, r.simplified(box)...))
		}
	}
	r.check(trials...)
}

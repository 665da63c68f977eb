package devicetest

import (
	"fmt"
	"math"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func testExtreme(r *rig) {
	for n, t := range []kernel.DType{kernel.Int32, kernel.Int64, kernel.Float32, kernel.Float64} {
		choices := []float64{-2, math.Copysign(0, -1), 0, 1, 3, math.NaN(), math.Inf(1), math.Inf(-1)}
		if t.IsInteger() {
			choices = choices[:5]
		}
		for i, shape := range [][3]int{{1, 1, 1}, {30_001, 3, 1}, {5, 40, 7}, {3, 4, 7001}} {
			e := device.Extreme{How: kernel.Min + kernel.Reduction(n%2), Type: t, Outer: shape[0], Length: shape[1], Inner: shape[2], InOffset: i, OutOffset: i % 2}
			r.checkExtreme(e, r.generate(t, i+e.Outer*e.Length*e.Inner, func(int) kernel.Scalar { return kernel.Float(pick(r, choices...)) }))
		}
	}
}

func (r *rig) checkExtreme(e device.Extreme, in *array) {
	out, values := r.whole(kernel.Int64, e.OutOffset+e.Outer*e.Inner, -1, -1), make([]float64, e.Length)
	e.In, e.Out = in.buffer, out.buffer
	r.call(e)
	for line := range e.Outer * e.Inner {
		for i := range values {
			values[i] = in.at(e.InOffset + (line/e.Inner*e.Length+i)*e.Inner + line%e.Inner).Float64()
		}
		best := slices.Min(values)
		if e.How == kernel.Max {
			best = slices.Max(values)
		}
		first := slices.IndexFunc(values, func(value float64) bool { return value == best || math.IsNaN(value) })
		kernel.Int(int64(first)).Put(out.mirror, e.OutOffset+line)
	}
	r.expectBytes(fmt.Sprintf("%+v", e), out)
}

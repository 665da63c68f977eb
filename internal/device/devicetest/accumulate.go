package devicetest

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func testAccumulate(r *rig) {
	for _, t := range []kernel.DType{kernel.Bool, kernel.Int64, kernel.Float32, kernel.Complex128} {
		for i, shape := range [][4]int{{1, 1, 1, 1}, {140_001, 3, 1, 1}, {1000, 5, 2, 3}, {9000, 7000, 1, 1}, {33, 2, 1, 300}, {500, 4, 7, 1}} {
			a := device.Accumulate{N: shape[0], Rows: shape[1], Outer: shape[2], Inner: shape[3], KeysOffset: i % 2, ValuesOffset: i % 3, Type: t}
			keys := r.generate(kernel.Int64, a.KeysOffset+a.N, func(int) kernel.Scalar { return kernel.Int(int64(r.between(-a.Rows-1, a.Rows))) })
			values := r.whole(t, a.ValuesOffset+a.Outer*a.N*a.Inner, 1, 9)
			if a.Values = values.buffer; t == kernel.Bool { // here the case without values, in which each key adds one
				a.Values, a.Type = 0, kernel.Int64
			}
			r.checkAccumulate(a, keys, values)
		}
	}
}

func (r *rig) checkAccumulate(a device.Accumulate, keys, values *array) {
	sums := r.whole(kernel.Sum.Accumulator(a.Type), a.Outer*a.Rows*a.Inner, 1, 9)
	a.Keys, a.Sums = keys.buffer, sums.buffer
	r.call(a)
	for n := range a.Outer * a.N * a.Inner {
		row := int(keys.at(a.KeysOffset + n/a.Inner%a.N).Int64())
		if row < -a.Rows || row >= a.Rows {
			continue
		}
		at, value := (n/a.Inner/a.N*a.Rows+(row+a.Rows)%a.Rows)*a.Inner+n%a.Inner, complex128(1)
		if a.Values != 0 {
			value = values.at(a.ValuesOffset + n).Complex128()
		}
		kernel.Complex(sums.at(at).Complex128()+value).Cast(sums.dtype).Put(sums.mirror, at)
	}
	r.expectBytes(fmt.Sprintf("%+v", a), sums)
}

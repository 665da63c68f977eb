package devicetest

import (
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// testScan takes values whose sums and products are exact in any order.
func testScan(r *rig) {
	for _, s := range []device.Scan{
		{How: kernel.Sum, Type: kernel.Int64}, {How: kernel.Sum, Type: kernel.Float32}, {How: kernel.Sum, Type: kernel.Float16},
		{How: kernel.Sum, Type: kernel.Complex64}, {How: kernel.Prod, Type: kernel.Int64}, {How: kernel.Prod, Type: kernel.Float64},
	} {
		for i, shape := range [][3]int{{1, 1, 1}, {1, 70_001, 1}, {300, 5, 1}, {3, 131, 1}, {2, 2100, 3}, {2, 150, 9}, {1, 3, 2100}, {1, 4097, 1}} {
			s.Outer, s.Length, s.Inner, s.InOffset = shape[0], shape[1], shape[2], i%3
			in := r.generate(s.Type, s.InOffset+s.Outer*s.Length*s.Inner, func(int) kernel.Scalar {
				if s.How == kernel.Prod {
					return kernel.Int(pick[int64](r, 1, -1))
				}
				return kernel.Complex(complex(float64(r.between(1, 9)), float64(r.between(1, 3))))
			})
			r.checkScan(s, in, i%2 == 0)
		}
	}
	// A zero stays one, though the product of what follows it overflows.
	s := device.Scan{How: kernel.Prod, Type: kernel.Float64, Outer: 1, Length: 5000, Inner: 1}
	r.checkScan(s, r.generate(s.Type, s.Length, func(i int) kernel.Scalar { return kernel.Float(math.Ldexp(float64(i), 90)) }), false)
}

// testScanOfLongLines has lines of several tiles on any device, with each size of element and of total.
func testScanOfLongLines(r *rig) {
	for i, s := range []device.Scan{
		{How: kernel.Sum, Type: kernel.Float32, Outer: 1, Length: 380_003, Inner: 1},
		{How: kernel.Sum, Type: kernel.Float32, Outer: 3, Length: 33_001, Inner: 1, InOffset: 1},
		{How: kernel.Sum, Type: kernel.Uint64, Outer: 2, Length: 33_792, Inner: 1, InOffset: 2},
		{How: kernel.Sum, Type: kernel.BFloat16, Outer: 1, Length: 40_001, Inner: 1},
		{How: kernel.Sum, Type: kernel.Complex128, Outer: 2, Length: 5001, Inner: 3},
		{How: kernel.Prod, Type: kernel.Float32, Outer: 1, Length: 20_001, Inner: 2, InOffset: 4},
		{How: kernel.Prod, Type: kernel.Float64, Outer: 1, Length: 5633, Inner: 1},
	} {
		n := s.InOffset + s.Outer*s.Length*s.Inner
		in := r.whole(s.Type, n, 1, 9)
		if s.How == kernel.Prod {
			in = r.generate(s.Type, n, func(int) kernel.Scalar { return kernel.Int(pick[int64](r, 1, -1)) })
		}
		r.checkScan(s, in, i != 2)
	}
}

// checkScan scans in place if in has no offset.
func (r *rig) checkScan(s device.Scan, in *array, withCarry bool) {
	wide := s.How.Accumulator(s.Type)
	out, carry := in, r.whole(wide, s.Outer*s.Inner, 1, 5)
	if s.InOffset > 0 {
		out = r.whole(s.Type, s.Outer*s.Length*s.Inner, 0, 0)
	}
	if s.In, s.Out = in.buffer, out.buffer; withCarry {
		s.Carry = carry.buffer
	}
	r.call(s)
	for line := range s.Outer * s.Inner {
		total := s.How.Identity(wide).Complex128()
		if withCarry {
			total = carry.at(line).Complex128()
		}
		for i := range s.Length {
			at := (line/s.Inner*s.Length+i)*s.Inner + line%s.Inner
			if value := in.at(s.InOffset + at).Complex128(); s.How == kernel.Sum {
				total += value
			} else {
				total = complex(real(total)*real(value), 0)
			}
			kernel.Complex(total).Cast(s.Type).Put(out.mirror, at)
		}
		if withCarry {
			kernel.Complex(total).Cast(wide).Put(carry.mirror, line)
		}
	}
	r.expectBytes(fmt.Sprintf("%+v", s), out)
	r.expectBytes(fmt.Sprintf("the carry of %+v", s), carry)
}

package device

import "github.com/xrepl-go/xrepl/internal/kernel"

// Accumulate adds Values[o][i][j] to Sums[o][Keys[i]][j], for each i below N. A negative key counts from
// the end, and one that names no row is dropped. Where the rows are many, the order of the additions
// may differ from call to call.
type Accumulate struct {
	N, Rows, Outer, Inner int    // each more than zero
	Keys                  Buffer // of Int64
	Values                Buffer // or zero, if each value is 1
	// The elements of Keys and of Values that come before the first.
	KeysOffset, ValuesOffset int
	Type                     kernel.DType // of Values: Int64, Float32, Float64 or a complex dtype; Int64 without them
	Sums                     Buffer       // of kernel.Sum.Accumulator(Type)
}

func (Accumulate) routine() {}

// Real returns the same work on real numbers, with the parts of a complex one side by side.
func (r Accumulate) Real() Accumulate {
	if r.Type.Kind() == kernel.KindComplex {
		r.Type, r.Inner, r.ValuesOffset = r.Type.Component(), 2*r.Inner, 2*r.ValuesOffset
	}
	return r
}

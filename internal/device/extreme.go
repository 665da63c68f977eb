package device

import "github.com/xrepl-go/xrepl/internal/kernel"

// Extreme finds where the first least or greatest element lies along the middle axis of a row-major
// [Outer][Length][Inner]. The first NaN wins, and the two zeros are equal. It is made for short lines.
type Extreme struct {
	How                  kernel.Reduction // Min or Max
	Type                 kernel.DType     // of In: Int32, Int64, Float32 or Float64
	Outer, Length, Inner int              // each more than zero
	In, Out              Buffer           // Out gets [Outer][Inner] of Int64
	InOffset, OutOffset  int              // the elements of each that come before the first
}

func (Extreme) routine() {}

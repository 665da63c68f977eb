package device

import "github.com/xrepl-go/xrepl/internal/kernel"

// Scan writes the running sums or products along the middle axis of a row-major [Outer][Length][Inner].
// They are kept in How.Accumulator(Type) or wider, in an order that depends on the three lengths alone.
type Scan struct {
	How                  kernel.Reduction // Sum or Prod
	Type                 kernel.DType     // of In and Out: Int64, Uint64, a float or a complex dtype
	Outer, Length, Inner int              // each more than zero
	In                   Buffer
	InOffset             int    // the elements of In that come before the first
	Out                  Buffer // may be In, if InOffset is zero
	// Carry is zero, or [Outer][Inner] of the accumulator's dtype. Each line starts from its element,
	// and leaves its last running value there.
	Carry Buffer
}

func (Scan) routine() {}

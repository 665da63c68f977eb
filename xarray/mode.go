package xarray

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/engine"
)

// Mode says what overlapping blocks mean: equal copies, or contributions to be combined.
//
// Sum, Prod, Min and Max across blocks return contributions and move nothing. The sum or difference of two
// PartialSum arrays laid out alike is PartialSum too. Reshard and WithMode combine on the way, and reading
// into Go or printing gives the combined value: these leave the mode alone. Any other operation, and any
// write, first combines the contributions in place, in block order, which turns the mode to Replica.
type Mode uint8

// The modes.
const (
	Replica Mode = iota
	PartialSum
	PartialProd
	PartialMin
	PartialMax
)

// String returns "replica", "sum", "prod", "min" or "max".
func (m Mode) String() string {
	if m > PartialMax {
		return fmt.Sprintf("Mode(%d)", uint8(m))
	}
	return [...]string{"replica", "sum", "prod", "min", "max"}[m]
}

// Mode returns what a's overlapping blocks mean.
func (a *Array) Mode() Mode {
	inner := a.inner("Mode")
	return must("Mode", func(op *engine.Op) (Mode, error) { return Mode(op.Mode(inner)), nil })
}

// WithMode returns a new array of equal value, with a's blocks, in a mode. In a partial mode, Block(i) is
// block i's own contribution, to read or to Set, until the array is combined; after that, using that view
// is an error. In Replica mode, a write through Block(i) reaches every replica.
func (a *Array) WithMode(m Mode) *Array {
	inner := a.inner("WithMode")
	if m > PartialMax {
		check("WithMode", fmt.Errorf("%v is none of Replica, PartialSum, PartialProd, PartialMin and PartialMax", m))
	}
	return produce("WithMode", func(op *engine.Op) (*engine.Array, error) { return op.WithMode(inner, engine.Mode(m)) })
}

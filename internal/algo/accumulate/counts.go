package accumulate

import (
	"errors"
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// BinCount returns how often each number from 0 on occurs in a vector, in at least minLength counts.
func BinCount(op *engine.Op, a *engine.Array, minLength int) (*engine.Array, error) {
	switch {
	case a.NDim() != 1:
		return nil, fmt.Errorf("it counts a vector, not shape %v; use Flatten", a.Shape())
	case a.DType().Kind() >= kernel.KindFloat:
		return nil, fmt.Errorf("it counts integers, not %v; use Histogram, or convert with AsType", a.DType())
	case minLength < 0:
		return nil, fmt.Errorf("the least length %d is negative", minLength)
	}
	bins, err := binsFor(op, a)
	if err != nil {
		return nil, err
	}
	f, err := countsForm(op, a, max(bins, minLength))
	if err != nil && bins > minLength {
		return nil, tooLarge(uint64(bins-1), err)
	} else if err != nil {
		return nil, err
	}
	if a.Size() > 0 && f.Homes.IsSplit(f.Shape) {
		return countApart(op, a, f)
	}
	return count(op, a, engine.Read(a).Cast(kernel.Int64), f)
}

// binsFor returns one more than the greatest value, and refuses a negative one.
func binsFor(op *engine.Op, a *engine.Array) (int, error) {
	if err := op.Prepare(a); err != nil || a.Size() == 0 {
		return 0, err
	}
	// Without its sign, a negative value is greater than all others, so one pass finds both.
	top, err := op.Verdict(a.Form(), engine.Read(a).Cast(kernel.Uint64), kernel.Max)
	switch {
	case err != nil:
		return 0, err
	case a.DType().Kind() == kernel.KindSigned && top.Int64() < 0:
		return 0, fmt.Errorf("the value %d is negative, and so has no bin", top.Int64())
	case top.Uint64() >= plan.MaxElements:
		return 0, tooLarge(top.Uint64(), errors.New("no array is that long"))
	}
	return int(top.Int64()) + 1, nil
}

func tooLarge(value uint64, why error) error {
	return fmt.Errorf("the value %d is too large to have a count for each number up to it: %w", value, why)
}

// countsForm puts the counts on each of a's devices, or splits them over those if they are very many.
func countsForm(op *engine.Op, a *engine.Array, bins int) (engine.Form, error) {
	homes, l := a.Form().Homes, plan.Replicated()
	if bins > 4*op.Sixteenth(homes)/kernel.Int64.Size() {
		l = plan.Split(0)
	}
	l, err := l.WithDevices(homes.Devices())
	if err != nil {
		return engine.Form{}, err
	}
	return op.Place(kernel.Int64, []int{bins}, l)
}

var zero = engine.Integer(0)

// count counts keys, which are computed where a lies, on each device.
func count(op *engine.Op, a *engine.Array, keys *engine.Expr, f engine.Form) (*engine.Array, error) {
	if a.Size() == 0 {
		return op.Compute(f, zero)
	}
	return tally{op: op, shape: a.Shape(), homes: a.Form().Homes, axes: a.NDim(), keys: keys}.into(f)
}

// countApart counts keys by sending each to the device that has its bin.
func countApart(op *engine.Op, keys *engine.Array, f engine.Form) (counts *engine.Array, err error) {
	if !keys.DType().IsInteger() {
		if keys, err = op.Compute(keys.Form(), engine.Read(keys).Cast(kernel.Uint8)); err != nil {
			return nil, err
		}
		defer op.Free(keys)
	}
	if counts, err = op.Compute(f, zero); err != nil {
		return nil, err
	}
	if err := AddAt(op, counts, keys, engine.Operand{Number: kernel.Int(1)}, 0); err != nil {
		op.Free(counts)
		return nil, err
	}
	return counts, nil
}

// Histogram counts a's elements in bins of equal width, of which only the last holds its upper edge.
func Histogram(op *engine.Op, a *engine.Array, bins int, low, high float64) (*engine.Array, error) {
	switch {
	case a.DType().Kind() == kernel.KindComplex:
		return nil, fmt.Errorf("%v values have no bins; use Real, Imag or Abs", a.DType())
	case bins < 1:
		return nil, fmt.Errorf("it needs one bin or more, not %d", bins)
	case math.IsNaN(high-low) || math.IsInf(high-low, 0):
		return nil, fmt.Errorf("the range from %v to %v is not finite", low, high)
	case low > high:
		return nil, fmt.Errorf("the range from %v to %v runs backwards", low, high)
	case low == high:
		low, high = low-0.5, high+0.5
	}
	f, err := countsForm(op, a, bins)
	if err != nil {
		return nil, err
	}
	e := edges{kernel.Float64, bins, low, high}
	if a.DType().Kind() == kernel.KindFloat {
		e.dtype = a.DType()
	}
	if !e.rise() {
		return nil, fmt.Errorf("%d bins from %v to %v are too many: their edges are not all different in %v", bins, low, high, e.dtype)
	}
	keys := e.bin(engine.Read(a).Cast(e.dtype))
	if a.Size() > 0 && f.Homes.IsSplit(f.Shape) {
		return binApart(op, a, keys, f)
	}
	return count(op, a, keys, f)
}

// binApart is countApart for keys that are computed where a lies, and may name one bin more than f has.
func binApart(op *engine.Op, a *engine.Array, keys *engine.Expr, f engine.Form) (*engine.Array, error) {
	computed, err := op.Compute(a.Form(), keys)
	if err != nil {
		return nil, err
	}
	defer op.Free(computed)
	longer := []int{f.Shape[0] + 1}
	counts, err := countApart(op, computed, engine.Form{Shape: longer, Homes: plan.SplitEvenly(longer, 0, f.Homes.Devices())})
	if err != nil {
		return nil, err
	}
	defer op.Free(counts)
	return op.Reshard(counts.Part(plan.Whole(f.Shape)), f)
}

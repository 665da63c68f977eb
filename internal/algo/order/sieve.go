package order

import (
	"math"
	"slices"

	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

const (
	// From this size on, a sort takes longer than a sieve's passes.
	leastSifted = 1 << 18

	leastPitch = 64 // elements for each sample
	maxSamples = 1 << 16
	deviations = 4 // from a rank's likely place among the samples to a bound
	mostPassed = 4 // a sieve that passes more than one in so many elements is of no use
)

// sieve marks the elements that lie between two bounds, and the NaNs. Its zero value is none.
type sieve struct {
	mask   *engine.Array
	passed int
	low    kernel.Scalar
}

// worthSifting reports whether a is large, has a dtype whose comparisons follow its order, and has blocks that
// follow the row-major order, so that a filter moves nothing.
func worthSifting(op *engine.Op, a *engine.Array) bool {
	if a.Size() < leastSifted || a.DType() == kernel.Bool || a.DType().Kind() == kernel.KindComplex {
		return false
	}
	last, rest := plan.Span(0, 0), plan.Whole(a.Shape()[1:])
	for _, home := range a.Form().Homes.Filled() {
		info, _, err := op.Device(home.Device)
		if err != nil || a.Size() < info.QuickSorts {
			return false
		}
		along := home.Region[0]
		if along.Step != 1 || along != last && along.Start < last.Stop() || !slices.Equal(home.Region[1:], rest) {
			return false
		}
		last = along
	}
	return true
}

// lattice returns about count points that are spread evenly over a shape, and as many on each axis as its length allows.
func lattice(shape []int, count int) plan.Region {
	region, axes := plan.Whole(shape), intmath.Counting(len(shape))
	slices.SortFunc(axes, func(a, b int) int { return shape[a] - shape[b] })
	for i, axis := range axes {
		points := max(1, min(shape[axis], int(math.Pow(float64(count), 1/float64(len(axes)-i)))))
		step := shape[axis] / points
		region[axis] = plan.Strided(0, step, intmath.CeilDiv(shape[axis], step))
		count /= region[axis].Count
	}
	return region
}

// likelyRank returns where a quantile is expected among some sorted samples, moved by so many standard deviations.
func likelyRank(fraction float64, samples int, deviations float64) int {
	mean := fraction * float64(samples)
	return int(math.Floor(mean + deviations*(math.Sqrt(mean*(1-fraction))+2)))
}

// sieveFor returns a sieve that is likely to pass the elements from one rank to another, unless it would pass too many.
func sieveFor(op *engine.Op, a *engine.Array, first, last int) (sieve, error) {
	n := a.Size()
	if last-first > n/mostPassed {
		return sieve{}, nil
	}
	if err := op.Settle(a); err != nil {
		return sieve{}, err
	}
	sample := a.Part(lattice(a.Shape(), min(n/leastPitch, maxSamples)))
	count := sample.Size()
	low, high := likelyRank(float64(first)/float64(n), count, -deviations), likelyRank(float64(last)/float64(n), count, deviations)
	picked, err := sortedPick(op, sample, intmath.Counting(a.NDim()), []int{max(low, 0), min(high, count-1)})
	if err != nil {
		return sieve{}, err
	}
	defer picked.free()
	bounds, err := op.Scalars(picked.keys.Array, exchange.Overhead)
	if err != nil {
		return sieve{}, err
	}
	least, greatest := limitsOf(a.DType())
	if low < 0 {
		bounds[0] = least
	}
	if high >= count {
		bounds[1] = greatest
	}
	return sieveBetween(op, a, bounds[0], bounds[1])
}

// limitsOf returns the least and the greatest value of a real dtype.
func limitsOf(t kernel.DType) (least, greatest kernel.Scalar) {
	if t.Kind() == kernel.KindFloat {
		return kernel.Float(math.Inf(-1)).Cast(t), kernel.Float(math.Inf(1)).Cast(t)
	}
	sign := kernel.OrderOf(t, false).Sign
	return kernel.Uint(sign).Cast(t), kernel.Uint(sign - 1).Cast(t)
}

// sieveBetween returns the sieve with those bounds, unless it passes too many elements.
func sieveBetween(op *engine.Op, a *engine.Array, low, high kernel.Scalar) (s sieve, err error) {
	x := engine.Read(a)
	outside := engine.Apply(kernel.Or, engine.Apply(kernel.Lt, x, engine.Constant(low)), engine.Apply(kernel.Gt, x, engine.Constant(high)))
	if s.mask, err = op.Compute(a.Form(), engine.Apply(kernel.Not, outside)); err != nil {
		return sieve{}, err
	}
	if s.passed, err = countTrue(op, a.Form(), engine.Read(s.mask)); err != nil || s.passed > a.Size()/mostPassed {
		op.Free(s.mask)
		return sieve{}, err
	}
	s.low = low
	return s, nil
}

func countTrue(op *engine.Op, f engine.Form, e *engine.Expr) (int, error) {
	count, err := op.Verdict(f, e.Cast(kernel.Int64), kernel.Sum)
	if err != nil {
		return 0, err
	}
	return int(count.Int64()), nil
}

// around returns a short vector with all of a's NaNs and, if it has none, with a span of its ranks that includes first
// and last; and how many elements come before that span. It returns nil if the sieve fails.
func around(op *engine.Op, a *engine.Array, first, last int) (near *engine.Array, below int, err error) {
	s, err := sieveFor(op, a, first, last)
	if s.mask == nil {
		return nil, 0, err
	}
	defer op.Free(s.mask)
	below, err = countTrue(op, a.Form(), engine.Apply(kernel.Lt, engine.Read(a), engine.Constant(s.low)))
	if err != nil || first < below || last >= below+s.passed {
		return nil, 0, err
	}
	near, err = indexing.Filter(op, a, s.mask)
	return near, below, err
}

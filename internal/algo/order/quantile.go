package order

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Median returns the mean of the middle one or two elements along one axis, or along all.
func Median(op *engine.Op, a *engine.Array, axes []int, keepDims bool) (*engine.Array, error) {
	r, err := newRanking(a, axes, keepDims)
	if err != nil {
		return nil, err
	}
	t, wide := r.form.DType, r.form.DType
	if r.length == 0 {
		return op.Compute(r.form, engine.Constant(kernel.Complex(complex(math.NaN(), math.NaN())).Cast(t)))
	}
	if t.IsHalf() {
		wide = kernel.Float32
	}
	return r.between(op, (r.length-1)/2, r.length/2, func(low, high *engine.Expr) *engine.Expr {
		total, count := engine.Apply(kernel.Add, engine.Number(0, wide), low.Cast(wide)), 1.0
		if r.length%2 == 0 {
			total, count = engine.Apply(kernel.Add, total, high.Cast(wide)), 2
		}
		return engine.Apply(kernel.Div, total, engine.Number(count, wide)).Cast(t)
	})
}

// Quantile interpolates between the elements around rank q·(n-1), along one axis or along all, in NumPy's steps.
func Quantile(op *engine.Op, a *engine.Array, q float64, axes []int, keepDims bool) (*engine.Array, error) {
	r, err := newRanking(a, axes, keepDims)
	switch {
	case err != nil:
		return nil, err
	case !(q >= 0 && q <= 1):
		return nil, fmt.Errorf("q is %v, but must be from 0 to 1", q)
	case a.DType() == kernel.Bool || a.DType().Kind() == kernel.KindComplex:
		return nil, fmt.Errorf("it takes integers or floats, not %v", a.DType())
	case r.length == 0:
		return nil, fmt.Errorf("shape %v has no elements there, and so no quantile", a.Shape())
	}
	rank := float64(float64(r.length-1) * q)
	below, t := min(int(rank), r.length-1), r.form.DType
	fraction := rank - float64(below)
	if below == r.length-1 {
		fraction = float64(min(r.length, 2)) // any would do, but this one gives a zero the sign that NumPy does
	}
	return r.between(op, below, min(below+1, r.length-1), func(low, high *engine.Expr) *engine.Expr {
		gap := engine.Apply(kernel.Sub, high, low)
		if gap.DType().IsInteger() {
			gap = engine.Apply(kernel.Sub, high.Cast(kernel.Uint64), low.Cast(kernel.Uint64)).Cast(t) // which cannot overflow
		}
		if fraction < 0.5 {
			return engine.Apply(kernel.Add, low.Cast(t), engine.Apply(kernel.Mul, gap, engine.Number(fraction, t)))
		}
		return engine.Apply(kernel.Sub, high.Cast(t), engine.Apply(kernel.Mul, gap, engine.Number(1-fraction, t)))
	})
}

// ranking is a reduction that depends on the elements of certain ranks.
type ranking struct {
	a        *engine.Array
	axes     []int
	keepDims bool
	length   int         // of what is reduced
	form     engine.Form // of the result
}

func newRanking(a *engine.Array, axes []int, keepDims bool) (ranking, error) {
	if len(axes) != 1 && len(axes) != a.NDim() {
		return ranking{}, errors.New("it takes one axis, or all; join the others with Reshape")
	}
	f, r := a.Form(), ranking{a: a, axes: axes, keepDims: keepDims, length: 1}
	from, shape := []int{}, []int{}
	for axis, length := range f.Shape {
		if !slices.Contains(axes, axis) {
			from, shape = append(from, axis), append(shape, length)
		} else if r.length *= length; keepDims {
			from, shape = append(from, plan.NoAxis), append(shape, 1)
		}
	}
	r.form = engine.Form{DType: f.DType, Shape: shape, Homes: f.Operand().Reduced(from, shape).Homes, Hint: f.Hint}
	if f.DType.Kind() < kernel.KindFloat {
		r.form.DType = kernel.Float64
	}
	return r, nil
}

// between returns what blend makes of the elements of two ranks, or NaN for a row that has one.
func (r ranking) between(op *engine.Op, low, high int, blend func(low, high *engine.Expr) *engine.Expr) (*engine.Array, error) {
	if r.a.Size() == 0 {
		return blank(op, r.form)
	}
	ranks := []int{low, high}
	if r.a.DType().Kind() >= kernel.KindFloat {
		ranks = append(ranks, r.length-1)
	}
	picked, err := r.pick(op, ranks)
	if err != nil {
		return nil, err
	}
	defer picked.free()
	elements := make([]*engine.Expr, len(ranks))
	for i := range ranks {
		items := slices.Repeat([]plan.Item{{Kind: plan.Slice, Start: plan.Open, Stop: plan.Open, Step: 1}}, picked.keys.NDim())
		items[picked.axis] = plan.Item{Kind: plan.Pick, Start: i}
		if r.keepDims {
			items[picked.axis] = plan.Item{Kind: plan.Slice, Start: i, Stop: i + 1, Step: 1}
		}
		view, err := picked.keys.Index(items...)
		if err != nil {
			return nil, err
		}
		elements[i] = engine.Read(view.Spread(r.form.Shape, 0))
	}
	value := blend(elements[0], elements[1])
	for _, last := range elements[2:] {
		value = engine.Apply(kernel.Where, engine.Apply(kernel.IsNaN, last), last, value)
	}
	return op.Compute(r.form, value)
}

// pick returns a table with the elements of two neighbouring ranks in each row, and perhaps of the last as a third.
func (r ranking) pick(op *engine.Op, ranks []int) (*table, error) {
	if len(r.axes) == r.a.NDim() && worthSifting(op, r.a) {
		picked, err := siftedPick(op, r.a, ranks)
		if !engine.IsFull(err) && (picked != nil || err != nil) {
			return picked, err
		}
	}
	return sortedPick(op, r.a, r.axes, ranks)
}

// siftedPick is pick among all elements, whose third is a NaN if any is. It returns nil if the sieve fails.
func siftedPick(op *engine.Op, a *engine.Array, ranks []int) (*table, error) {
	near, below, err := around(op, a, ranks[0], ranks[1])
	if near == nil || err != nil {
		return nil, err
	}
	defer op.Free(near)
	return sortedPick(op, near, []int{0}, []int{ranks[0] - below, ranks[1] - below, near.Size() - 1}[:len(ranks)])
}

// sortedPick returns a table with the elements of some ranks in each row along one axis, or among all.
func sortedPick(op *engine.Op, a *engine.Array, axes, ranks []int) (*table, error) {
	var t *table
	var err error
	if len(axes) == a.NDim() {
		t, err = elementsOf(op, a)
	} else {
		t, err = rowsOf(op, a, axes[0], keysAlone)
	}
	if err != nil {
		return nil, err
	}
	defer t.free()
	sources := t.locate(ranks)
	picked := &table{op: op, form: engine.Form{Shape: slices.Clone(t.form.Shape)}, axis: t.axis, err: t.err}
	picked.form.Shape[t.axis] = len(ranks)
	for i, src := range sources {
		at := i % len(ranks)
		picked.form.Homes = append(picked.form.Homes, plan.Home{Device: src.Access.Device, Region: src.Extent.With(t.axis, plan.Span(at, at+1))})
	}
	picked.keys = picked.column(a.DType(), func(s *engine.Step, places []engine.Place) {
		pieces := make([]exchange.Piece, len(places))
		for i, place := range places {
			pieces[i] = copyOf(place, sources[i])
		}
		s.Move(pieces, a.DType(), exchange.Purpose{})
	})
	return picked, picked.err
}

// locate returns where the elements of each rank lie, for each block of whole rows and for each split row.
// The blocks are in order.
func (t *table) locate(ranks []int) (places []engine.Place) {
	var cuts []*cut
	for _, runs := range t.splitRows() {
		for _, rank := range ranks {
			cuts = append(cuts, t.cutAt(runs, rank), t.cutAt(runs, rank+1))
		}
	}
	if t.find(cuts); t.err != nil {
		return nil
	}
	for pair := range slices.Chunk(cuts, 2) {
		for i, block := range pair[0].runs {
			if place := t.keys.places[block]; pair[0].low[i] < pair[1].low[i] {
				at := place.Extent[t.axis].At(pair[0].low[i])
				places = append(places, t.span(place, plan.Span(at, at+1)))
			}
		}
	}
	for _, place := range t.keys.places {
		for i := 0; i < len(ranks) && place.Extent[t.axis].Count == t.form.Shape[t.axis]; i++ {
			places = append(places, t.span(place, plan.Span(ranks[i], ranks[i]+1)))
		}
	}
	return places
}

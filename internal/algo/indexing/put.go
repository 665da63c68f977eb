package indexing

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Put writes values to the rows of a, across an axis, that index names. Of repeats, the last wins.
func Put(op *engine.Op, a, index *engine.Array, values engine.Operand, axis int) error {
	axis, shape, err := takenShape(a, index, axis)
	if err != nil {
		return err
	}
	constant, err := engine.Value(values, a.DType(), shape)
	if err != nil {
		return err
	}
	if err := check(op, index, axis, a.Shape()[axis]); err != nil || plan.Size(shape) == 0 {
		return err
	}
	p := putter{puller: puller{op: op, axis: axis, keys: keyType(a.Shape()[axis], index.Size())}, target: a, index: index, constant: constant}
	if values.Array != nil {
		if err := p.arrange(values.Array, shape); err != nil {
			return err
		}
	}
	if index.NDim() != 1 {
		if p.index, err = op.Reshape(index, []int{-1}); err != nil {
			return err
		}
		defer op.Free(p.index)
	}
	if err := op.Settle(a); err != nil {
		return err
	}
	return p.intoFewBlocks(func(p putter) error { return p.carry(putter.put) })
}

// putter writes rows at a flat index. They come from the puller's source, which has one for each
// index; or else each is the same row; or else each element is the constant.
type putter struct {
	puller
	target, index *engine.Array
	row           *engine.Array // has length 1 on the axis
	constant      *engine.Expr
	sourceRow     renumbering // of a place in the index
	repeats       bool        // every value of a repeated index is wanted
}

// arrange sets the source or the row from values that broadcast to shape.
func (p *putter) arrange(values *engine.Array, shape []int) (err error) {
	if values.SameBase(p.target) {
		values, err = p.op.Reshard(values, values.Form())
	}
	if err == nil {
		err = p.op.Settle(values)
	}
	if err != nil {
		return err
	}
	axes, own := p.index.NDim(), values.Shape()
	own = slices.Concat(slices.Repeat([]int{1}, len(shape)), own)[len(own):]
	if plan.Size(own[p.axis:p.axis+axes]) == 1 {
		values = values.Spread(splice(shape, p.axis, axes, own[p.axis:p.axis+axes]...), len(shape)-values.NDim())
		items := slices.Repeat([]plan.Item{{Kind: plan.Slice, Start: plan.Open, Stop: plan.Open, Step: 1}}, p.axis)
		p.row, err = values.Index(append(append(items, make([]plan.Item, axes)...), plan.Item{Kind: plan.NewAxis})...)
		return err
	}
	if p.source, err = values.Fit(shape); err == nil && axes > 1 {
		p.source, err = p.op.Reshape(p.source, splice(shape, p.axis, axes, p.index.Size()))
	}
	return err
}

// put is the step of a Put. It sends the indices to the homes, pulls the values of those that win, and scatters them.
func (p putter) put(s *engine.Step) error {
	p.begin(s)
	homes, err := s.Targets(p.target)
	if err != nil {
		return err
	}
	arrivals, err := p.sendTo(homes)
	if err != nil {
		return err
	}
	var requests []request
	for i := range arrivals {
		a := &arrivals[i]
		if a.total() <= fewRows && len(arrivals) <= fewBlocks {
			a.named = s.ReadBack(a.ordinals, p.keys)
		}
		if p.source != nil {
			a.values = s.Temporary(a.Device, p.source.DType().Size(), a.rows.region)
			requests = append(requests, request{keys: a.sources, out: a.values})
		}
	}
	if err := p.pull(requests); err != nil {
		return err
	}
	var written []plan.Region
	byHome := map[plan.HomeKey]arrival{}
	for _, a := range arrivals {
		written, byHome[a.Key()] = append(written, a.written(p.keys)...), a
	}
	for _, place := range s.Modify(p.target, written) {
		a, ok := byHome[plan.Home{Device: place.Access.Device, Region: place.Extent}.Key()]
		if !ok {
			continue // the home overlaps one that is written, but not in a row that is
		}
		value := p.constant
		if p.source != nil {
			value = engine.Load(p.source.DType(), a.values)
		} else if p.row != nil {
			value = engine.Read(p.row.Spread(splice(p.target.Shape(), p.axis, 1, a.total()), 0))
		}
		a.rows.scatter(s, place, a.rows.each(p.keys, a.ordinals), value.Cast(p.target.DType()), p.op.Purpose(exchange.Elements))
	}
	return nil
}

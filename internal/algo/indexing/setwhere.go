package indexing

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// SetWhere writes value to the elements that a mask selects. It broadcasts to the shape that Filter gives.
func SetWhere(op *engine.Op, a, mask *engine.Array, value engine.Operand) error {
	m, err := newMasker(op, a, mask)
	if err != nil {
		return err
	}
	shape, rest := m.a.Shape(), m.a.NDim()-m.mask.NDim()
	if v := value.Array; v != nil && plan.Size(v.Shape()[:max(0, v.NDim()-rest)]) != 1 {
		if value.Array, err = m.expand(v); err != nil {
			return err
		}
		defer op.Free(value.Array)
	}
	e, err := engine.Value(value, a.DType(), shape)
	if err != nil {
		return err
	}
	selected := engine.Read(m.mask.Spread(shape, 0))
	return op.Write(m.a, engine.Apply(kernel.Where, selected, e.Cast(a.DType()), engine.Read(m.a)))
}

// expand returns an array like the masked one, with the rows of values where the mask is true, and zeros.
func (m masker) expand(values *engine.Array) (expanded *engine.Array, err error) {
	if err := m.op.Prepare(m.mask); err != nil {
		return nil, err
	}
	if err := m.op.Prepare(values); err != nil {
		return nil, err
	}
	t := values.DType()
	err = m.op.Step(func(s *engine.Step) error {
		selections, shape, err := m.choose(s, engine.Read(m.mask))
		if err != nil {
			return err
		}
		fitted, err := values.Fit(shape)
		if err != nil {
			return fmt.Errorf("the mask selects %d: %w; to choose between whole arrays, use Where", shape[0], err)
		}
		var homes []engine.Place
		expanded, homes = s.NewArray(engine.Form{DType: t, Shape: m.a.Shape(), Homes: m.slabs})
		s.Run(engine.Job{Shape: m.a.Shape(), Value: engine.Constant(kernel.Scalar{Type: t}), Targets: homes})
		for i, selected := range selections {
			if !selected.region.Empty() {
				r, own := rowsOf(selected.region, 0, selected.count), plan.Whole(shape).With(0, selected.region[0])
				home, _ := flatten(homes[i], 0, m.mask.NDim())
				r.scatter(s, home, r.each(m.keys, selected.places(s, m.keys)), engine.Read(fitted.Part(own)), m.op.Purpose(exchange.Elements))
			}
		}
		return nil
	})
	return expanded, err
}

package indexing

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

// Filter returns the elements that a mask selects, in row-major order. They stay on their devices
// where the array's blocks follow that order.
func Filter(op *engine.Op, a, mask *engine.Array) (result *engine.Array, err error) {
	m, err := newMasker(op, a, mask)
	if err == nil {
		err = op.Settle(a)
	}
	if err != nil {
		return nil, err
	}
	predicate, err := m.predicate()
	if err != nil {
		return nil, err
	}
	err = op.Step(func(s *engine.Step) (err error) {
		result, err = m.filter(s, predicate)
		return err
	})
	return result, err
}

func (m masker) filter(s *engine.Step, predicate *engine.Expr) (*engine.Array, error) {
	selections, shape, err := m.choose(s, predicate)
	if err != nil {
		return nil, err
	}
	f := engine.Form{DType: m.a.DType(), Shape: shape, Homes: m.homes(selections), Hint: m.a.Form().Hint}
	result, homes := s.NewArray(f)
	sources := m.assemble(s, selections)
	for i, selected := range selections {
		switch source := sources[i].Access; {
		case selected.region.Empty():
		case selected.region.Size() == selected.count: // each row is one element
			selected.compact(s, homes[i], f.DType, source.Buffer, source.Offset, source.Strides[0])
		default:
			r := rowsOf(selected.region, 0, selected.count)
			value := engine.Gather(f.DType, r.among(sources[i]), r.each(m.keys, selected.places(s, m.keys)))
			r.store(s, engine.Place{Extent: r.region, Access: homes[i].Access}, value)
		}
	}
	return result, nil
}

// assemble returns each slab that has a selection in one buffer on its device, with the mask's axes joined.
func (m masker) assemble(s *engine.Step, selections []selection) []engine.Place {
	sources := make([]engine.Place, len(m.slabs))
	var pieces []exchange.Piece
	for i, slab := range m.slabs {
		if selections[i].region.Empty() {
			continue
		}
		found := engine.Locate(m.a, slab.Region, slab.Device)
		flat, even := flatten(found[0], 0, m.mask.NDim())
		if len(found) > 1 || !even || flat.Access.Device != slab.Device {
			whole := s.Temporary(slab.Device, m.a.DType().Size(), slab.Region)
			for _, src := range found {
				pieces = append(pieces, engine.Piece(whole, src))
			}
			flat, _ = flatten(whole, 0, m.mask.NDim())
		}
		sources[i] = flat
	}
	s.Move(pieces, m.a.DType(), m.op.Purpose(exchange.Elements))
	return sources
}

package indexing

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

// Beyond about this many rounds, a device counts as full.
const maxRounds = 256

// inRounds calls round, in a step each time, for runs of the items 0 to longest-1. It tries all at once, and shorter runs while a device is full.
func inRounds(op *engine.Op, longest int, round func(s *engine.Step, from, to int) error) error {
	for done, limit := 0, longest; done < longest; {
		err := op.Step(func(s *engine.Step) error { return round(s, done, done+limit) })
		if engine.IsFull(err) && limit > max(1, longest/maxRounds) {
			limit = intmath.CeilDiv(limit, 4)
			continue
		}
		if err != nil {
			return err
		}
		done += limit
	}
	return nil
}

// filled returns a new array, which fill writes. Where homes on one device overlap, fill is given each element once, and the others get copies.
func filled(op *engine.Op, f engine.Form, fill func(homes []engine.Place) error) (*engine.Array, error) {
	result, homes, err := op.Allocate(f)
	if err != nil {
		return nil, err
	}
	homes, repeats := engine.Distinct(homes)
	if err = fill(homes); err == nil && len(repeats) > 0 {
		err = op.Step(func(s *engine.Step) error {
			s.Move(repeats, f.DType, exchange.Purpose{})
			return nil
		})
	}
	if err != nil {
		op.Free(result)
		return nil, err
	}
	return result, nil
}

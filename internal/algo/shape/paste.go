package shape

import (
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// patch is an array, and the region of a result that it fills.
type patch struct {
	*engine.Array
	region   plan.Region
	computed bool // a kernel writes it, since it is pending or of another dtype; else it is copied
}

// own returns a part of the patch's region in the patch's own indices.
func (p patch) own(part plan.Region) plan.Region {
	own := make(plan.Region, len(part))
	for axis, along := range part {
		whole := p.region[axis]
		own[axis] = plan.Strided((along.Start-whole.Start)/whole.Step, along.Step/whole.Step, along.Count)
	}
	return own
}

// paste returns a new array made of patches, which cover it exactly once.
func paste(op *engine.Op, f engine.Form, patches []patch) (result *engine.Array, err error) {
	blocks := f.Homes.Finder()
	err = op.Step(func(s *engine.Step) error {
		var homes []engine.Place
		var copies []engine.Portion
		result, homes = s.NewArray(f)
		for _, p := range patches {
			var places []engine.Place
			for i := range blocks.Overlapping(p.region) {
				common, _ := homes[i].Extent.Intersect(p.region)
				places = append(places, engine.Place{Extent: p.own(common), Access: homes[i].At(common)})
			}
			if p.computed {
				value := engine.Read(p.Array).Cast(f.DType)
				s.Run(engine.Job{Shape: p.Shape(), Value: value, Targets: places, Why: op.Purpose(exchange.Elements)})
				continue
			}
			for _, place := range places {
				copies = append(copies, engine.Portion{Source: p.Array, Place: place})
			}
		}
		s.Deliver(copies)
		return nil
	})
	return result, err
}

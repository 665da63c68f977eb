package engine

import "github.com/xrepl-go/xrepl/internal/plan"

// Embeddable reports whether Embed takes an array for a result of that shape: whether it is all of a pending one,
// and would keep little more memory alive than its own.
func (a *Array) Embeddable(shape []int) bool {
	all := !a.local && a.only == 0 && a.view.IsIdentity(a.base.Shape)
	return a.base.expr != nil && all && a.Size() > 0 && plan.Size(shape) <= 2*a.Size()
}

// Embed returns a new array with a's values in a region without strides, and zeros around it. It computes them right there.
// a stays pending, and reads that region from now on: so it needs no buffer of its own, and no copy is made of one.
func (op *Op) Embed(a *Array, f Form, core plan.Region) (result *Array, err error) {
	st := a.base.storage
	if err := op.ready(st.expr, st.Shape, st.fused); err != nil {
		return nil, err
	}
	view := plan.Identity(f.Shape).Part(core)
	err = op.Step(func(s *Step) error {
		var homes, inside, border []Place
		result, homes = s.NewArray(f)
		for _, home := range homes {
			if box, ok := view.Preimage(home.Extent, view.Whole()); ok {
				inside = append(inside, home.seen(view, box))
			}
			border = append(border, home.parts(home.Extent.Without(core))...)
		}
		s.Run(op.job(st.Shape, Read(a), inside))
		s.Clear(border, f.DType)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if st.unwatch(); st.expr != nil { // making room may have computed it
		enlistLatest()
		echo := result.base.read(view)
		echo.echo = true
		a.base.enlist(echo)
	}
	return result, nil
}

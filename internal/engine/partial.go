package engine

import (
	"errors"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

var (
	errRetired  = errors.New("this block was a contribution to a reduction, which has since been combined; take Block again")
	errOwnWhole = errors.New("a contribution cannot be written from its own array, since reading that combines it; read WithMode(Replica) of the array instead")
)

// partial is the contributions to a reduction, one for each block.
type partial struct {
	how   kernel.Reduction
	parts []*Array // each has the whole shape, and only its own block
}

// newPartial returns a partial array, the places of its contributions, and their dtype.
// That is wider for 16-bit floats, so that they too are rounded once.
func (s *Step) newPartial(f Form, how kernel.Reduction) (*Array, []Place, kernel.DType) {
	t := f.DType
	if t.IsHalf() && how.Accumulator(t) != t {
		t = kernel.Float32
	}
	a, places := s.newContributions(f, how, t)
	return a, places, t
}

func (s *Step) newContributions(f Form, how kernel.Reduction, t kernel.DType) (a *Array, places []Place) {
	a = s.op.newArray(f)
	a.base.partial = &partial{how: how}
	for block, home := range f.Homes {
		part, place := s.NewArray(Form{DType: t, Shape: f.Shape, Homes: plan.Placement{home}, Hint: plan.On(home.Device), Order: f.Order})
		part.base.whole, part.base.part = a.base.serial, block+1
		a.base.partial.parts, places = append(a.base.partial.parts, part), append(places, place...)
	}
	return a, places
}

// Contributions returns a partial sum whose blocks the step is to fill, and their places.
func (s *Step) Contributions(f Form) (*Array, []Place) {
	return s.newContributions(f, kernel.Sum, f.DType)
}

// AllocateSum is Allocate for an array of contributions to a sum. It returns their dtype too, which is
// Float32 for a 16-bit float.
func (op *Op) AllocateSum(f Form) (a *Array, places []Place, t kernel.DType, err error) {
	err = op.Step(func(s *Step) error {
		a, places, t = s.newPartial(f, kernel.Sum)
		return nil
	})
	return a, places, t, err
}

// combine turns a partial storage into a computed one, in place.
func (op *Op) combine(st *storage) error {
	if st.partial == nil {
		return nil
	}
	if st.serial == op.contributing {
		return errOwnWhole
	}
	whole := identity(st.Shape)
	if err := st.intact(&whole); err != nil {
		return err
	}
	return op.Step(func(s *Step) error {
		if st.partial == nil { // making room has combined it
			return nil
		}
		dir, places := s.homes(st)
		s.Final()
		s.fold(st, whole, places, exchange.Elements)
		s.after = append(s.after, func() { op.retire(st, dir) })
		return nil
	})
}

// retire ends the contributions of a partial storage, whose elements a directory has from now on.
func (op *Op) retire(st *storage, dir *directory) {
	st.touch()
	for block, part := range st.partial.parts {
		part.base.touch()
		part.base.retiredBy, dir.Entries[block].Version = op.serial, part.base.dir.Entries[0].Version
	}
	st.dir, st.partial = dir, nil
}

// retired reports whether a storage is a contribution that an earlier operation has combined.
func (op *Op) retired(st *storage) bool { return st.retiredBy != 0 && st.retiredBy != op.serial }

// WillWrite announces a write to a, before its operands are readied. If a is a contribution, the operation
// then refuses to combine it, which would lose the write.
func (op *Op) WillWrite(a *Array) { op.contributing = a.base.whole }

// combined returns the value of a partial array as a new array of that form.
func (op *Op) combined(a *Array, f Form, cargo exchange.Cargo) (value *Array, err error) {
	if err := a.intact(); err != nil {
		return nil, err
	}
	err = op.Step(func(s *Step) error {
		var places []Place
		if value, places = s.NewArray(f); a.base.partial == nil { // making room has combined it
			s.Deliver(portionsOf(a, places))
		} else {
			s.fold(a.base.storage, a.view, places, cargo)
		}
		return nil
	})
	return value, err
}

// Combine returns the value of an array that the operation made for itself, which it frees if that is partial.
func (op *Op) Combine(a *Array) (*Array, error) {
	if a.base.partial == nil {
		return a, nil
	}
	defer op.Free(a)
	return op.combined(a, a.Form(), exchange.Elements)
}

// Look calls look with a's value as a computed array. A partial array stays so, and combining it on the side counts as no traffic.
func (op *Op) Look(a *Array, look func(value *Array) error) error {
	if err := op.Eval(a); err != nil {
		return err
	}
	if a.base.partial == nil {
		return look(a)
	}
	value, err := op.combined(a, a.Form(), exchange.Glance)
	if err != nil {
		return err
	}
	defer op.Free(value)
	return look(value)
}

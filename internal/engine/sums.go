package engine

import "github.com/xrepl-go/xrepl/internal/kernel"

// AllocateSum is Allocate for an array of contributions to a sum. It returns their dtype too, which is
// Float32 for a 16-bit float.
func (op *Op) AllocateSum(f Form) (a *Array, places []Place, t kernel.DType, err error) {
	err = op.Step(func(s *Step) error {
		a, places, t = s.newPartial(f, kernel.Sum)
		return nil
	})
	return a, places, t, err
}

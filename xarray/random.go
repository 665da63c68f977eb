package xarray

import (
	"errors"

	"github.com/xrepl-go/xrepl/internal/algo/fill"
	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Seed makes random values repeatable. They depend on the seed, the order of calls and the element's
// index: never on the layout or on the number of devices. Uniform values, integers and permutations
// are the same on CPU and GPU. Without Seed, each run differs.
//
// Unlike NumPy's, the generator is Philox4x32-10 on each element's index, so a seed gives other values than
// there.
func Seed(seed int64) {
	stream := engine.RandomStream()
	stream.Lock()
	defer stream.Unlock()
	stream.Seed, stream.Calls = seed, 0
}

type seeded int64

// Seeded is a spec item: the call draws from its own seed, whatever other goroutines do.
func Seeded(seed int64) any { return seeded(seed) }

// draw runs a random operation with its key. One that fails uses none up.
func (s spec) draw(run func(key fill.Key) *Array) *Array {
	if s.seed != nil {
		return run(fill.KeyOf(*s.seed, 0))
	}
	stream := engine.RandomStream()
	stream.Lock()
	defer stream.Unlock()
	a := run(fill.KeyOf(stream.Seed, stream.Calls))
	stream.Calls++
	return a
}

func (s spec) random(name string, shape []int, fallback kernel.DType, build func(*engine.Op, engine.Form, fill.Key) (*engine.Array, error)) *Array {
	return s.draw(func(key fill.Key) *Array {
		return s.create(name, shape, fallback, func(op *engine.Op, f engine.Form) (*engine.Array, error) {
			return build(op, f, key)
		})
	})
}

// Rand returns floats that are uniform in [0, 1).
func Rand(spec ...any) *Array {
	s := parseSpec("Rand", spec, true)
	return s.random("Rand", s.dimensions("Rand"), kernel.Float64, fill.Uniform)
}

// Randn returns floats from the standard normal distribution.
func Randn(spec ...any) *Array {
	s := parseSpec("Randn", spec, true)
	return s.random("Randn", s.dimensions("Randn"), kernel.Float64, fill.Normal)
}

// RandInt returns integers that are uniform in [low, high).
func RandInt(low, high int64, spec ...any) *Array {
	s := parseSpec("RandInt", spec, true)
	return s.random("RandInt", s.dimensions("RandInt"), kernel.Int64, func(op *engine.Op, f engine.Form, key fill.Key) (*engine.Array, error) {
		return fill.Integers(op, f, key, low, high)
	})
}

// Permutation returns 0 to n-1 in a random order, where n is the length in spec.
func Permutation(spec ...any) *Array {
	s := parseSpec("Permutation", spec, true)
	return s.random("Permutation", s.length("Permutation"), kernel.Int64, fill.Permutation)
}

// Shuffle returns a with its rows in a random order: along axis 0, across all blocks, in the same layout.
// spec may hold Seeded.
func (a *Array) Shuffle(spec ...any) *Array {
	rows := a.inner("Shuffle")
	s := parseSpec("Shuffle", spec, true)
	if len(spec) > 1 || len(spec) == 1 && s.seed == nil {
		check("Shuffle", errors.New("it takes only Seeded: the result has the array's shape, dtype and layout"))
	}
	if rows.NDim() == 0 {
		check("Shuffle", errors.New("the array has no axis to shuffle"))
	}
	shape := rows.Shape()[:1]
	order := engine.Form{DType: kernel.Int64, Shape: shape, Homes: plan.Placement{{Device: Host, Region: plan.Whole(shape)}}}
	return s.draw(func(key fill.Key) *Array {
		return produce("Shuffle", func(op *engine.Op) (*engine.Array, error) {
			permutation, err := fill.Permutation(op, order, key)
			if err != nil {
				return nil, err
			}
			defer op.Free(permutation)
			return indexing.Permute(op, rows, permutation, func() func(int) int { return key.Order(shape[0]) })
		})
	})
}

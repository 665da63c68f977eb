package xarray_test

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/intmath"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// counted returns an array in a layout whose elements are their own numbers.
func counted(shape []int, layout xp.Layout) model {
	next := -1
	return newModel(xp.From(intmath.Counting(size(shape)), shape, layout), shape, func([]int) int { next++; return next })
}

func TestEveryPairOfLayoutsAgreesWithBruteForce(t *testing.T) {
	holds(t, func(t *rapid.T) {
		// One family meets all the others in each run, which keeps a failure small.
		from, shape := drawFamily(t), drawShape(t)
		for _, to := range families {
			a, layout := counted(shape, from.layout(t, shape)), to.layout(t, shape)
			b := reshardOnce(t, a, layout)
			b.checkBlocks(t)
			same(t, "the layout is kept", b.Layout().Equal(layout), true)
			sum := addOnce(t, a, b)
			setOnce(t, b, sum)
			b.checkBlocks(t)
		}
	})
}

func TestALayoutReproducesTheBlocksOfAnyViewOrResult(t *testing.T) {
	holds(t, func(t *rapid.T) {
		a := drawView(t, drawView(t, drawArray(t, drawShape(t), 0, 1))).Array
		results := []*xp.Array{a, a.Add(1), a.Sum(), a.Reshape(a.Size()), a.Slice("None"), a.Filter(a.Gt(0)), a.Block(-1)}
		for axis := range a.NDim() {
			results = append(results, a.Sum(axis), a.Take([]int{}, axis))
		}
		for _, r := range results {
			like := xp.Zeros(r.Shape(), r.Layout())
			same(t, "the blocks of "+r.Layout().String(), where(like), where(r))
			same(t, "equality with "+r.Layout().String(), like.Layout().Equal(r.Layout()), true)
			same(t, "the table names the layout", strings.Contains(r.Overview(), strings.Fields(r.Layout().String())[0]), true)
		}
	})
}

func TestValuesDependOnNoLayout(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.npy")
	holds(t, func(t *rapid.T) {
		shape, seed := drawShape(t), xp.Seeded(7)
		layout := drawLayout(t, shape)
		same(t, "random values", xp.Rand(shape, layout, seed).Float64s(), xp.Rand(shape, xp.On(0), seed).Float64s())

		a := drawView(t, counted(shape, layout))
		same(t, "saving", xp.Save(path, a.Array), nil)
		loaded, err := xp.Load(path, drawLayout(t, a.shape))
		same(t, "loading", err, nil)
		model{loaded, a.shape, a.cells}.checkBlocks(t)
		if len(a.shape) == 0 {
			return
		}

		shuffled, order := a.Shuffle(seed), xp.Permutation(a.shape[0], seed).Ints()
		a.view(shuffled, a.shape, func(i []int) []int { return append([]int{order[i[0]]}, i[1:]...) }).checkBlocks(t)
		same(t, "a shuffle's layout", shuffled.Layout().Equal(a.Layout()), true)

		block := a.Block(rapid.IntRange(0, len(a.Blocks())-1).Draw(t, "block"))
		same(t, "joined blocks", xp.FromBlocks([]*xp.Array{block, block}, 0).Ints(), append(block.Ints(), block.Ints()...))
	})
}

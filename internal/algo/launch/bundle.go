package launch

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
)

// bundles groups a kernel's arrays. An array is a bundle of its own, unless it shares elements with another and one of them
// is written. Then a thread must see through one what it wrote through the other, as in Go, so both get one window.
type bundles struct {
	arrays  []*engine.Array
	members []replay.Array // by Kernel.Arrays, without Map's result
	shape   []int          // of Map's result, to which the arrays broadcast
}

// bundle groups the arrays. Different views in one bundle must each be a run of their base, which then stands for them.
func bundle(k *gokernel.Kernel, arrays []*engine.Array) (b bundles, err error) {
	firsts := firstsOfBundles(arrays, k.Uses)
	b.members = make([]replay.Array, len(arrays))
	for i, a := range arrays {
		if firsts[i] != i {
			continue
		}
		other := -1 // a member that is not the same view
		for j := range arrays {
			if firsts[j] == i && !a.SameView(arrays[j]) {
				other, a = j, a.Base()
				break
			}
		}
		for j := range arrays {
			if firsts[j] != i {
				continue
			}
			first, ok := 0, true
			if other >= 0 {
				first, ok = arrays[j].Run()
			}
			b.members[j] = replay.Array{Buffer: len(b.arrays), Offset: first}
			if !ok {
				return b, fmt.Errorf("%s and %s share elements in different orders, and the kernel writes to one; pass a Copy, or their array once",
					k.Arrays[i].Name, k.Arrays[other].Name)
			}
		}
		b.arrays = append(b.arrays, a)
	}
	return b, nil
}

// firstsOfBundles returns, for each array, the number of the first one in its bundle.
func firstsOfBundles(arrays []*engine.Array, uses []gokernel.Use) []int {
	firsts := make([]int, len(arrays))
	for i, a := range arrays {
		firsts[i] = i
		for j, b := range arrays[:i] {
			if !uses[i].Changes() && !uses[j].Changes() || !a.SameBase(b) || !a.Footprint().Overlaps(b.Footprint()) {
				continue
			}
			pair := []int{firsts[i], firsts[j]}
			for n, first := range firsts[:i+1] {
				if slices.Contains(pair, first) {
					firsts[n] = slices.Min(pair)
				}
			}
		}
	}
	return firsts
}

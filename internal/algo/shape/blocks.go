package shape

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// JoinBlocks joins one result for each block of a form, each on its block's device. Results that all
// have their blocks' shapes take their places; others go end to end along the one split axis.
// Where blocks overlap, the first one's result counts.
func JoinBlocks(op *engine.Op, f engine.Form, results []*engine.Array) (_ *engine.Array, err error) {
	var patches []patch
	if slices.EqualFunc(f.Homes, results, func(h plan.Home, r *engine.Array) bool { return slices.Equal(h.Region.Shape(), r.Shape()) }) {
		patches = inPlace(f.Homes, results)
	} else if f, patches, err = endToEnd(f, results); err != nil {
		return nil, err
	}
	f.DType = promoted(results)
	for i, p := range patches {
		if err := op.Ready(engine.Read(p.Array), p.Shape()); err != nil {
			return nil, err
		}
		patches[i].computed = true
	}
	return paste(op, f, patches)
}

// inPlace returns the patches of results that take their blocks' places.
func inPlace(homes plan.Placement, results []*engine.Array) (patches []patch) {
	for i, owned := range homes.Owned() {
		whole := patch{Array: results[i], region: homes[i].Region}
		for _, region := range owned {
			patches = append(patches, patch{Array: whole.Part(whole.own(region)), region: region})
		}
	}
	return patches
}

// endToEnd returns the form of the results joined along the split axis, and their patches.
// A result without axes counts as a vector of one.
func endToEnd(f engine.Form, results []*engine.Array) (engine.Form, []patch, error) {
	axis, err := splitAxis(f)
	if err != nil {
		return f, nil, err
	}
	results = slices.Clone(results)
	if !slices.ContainsFunc(results, func(r *engine.Array) bool { return r.NDim() > 0 }) {
		for i, r := range results {
			results[i], axis = r.Spread([]int{1}, 1), 0
		}
	}
	if axis >= results[0].NDim() {
		return f, nil, fmt.Errorf("result 0 has shape %v, which lacks the split axis %d; reduce with KeepDims", results[0].Shape(), axis)
	}
	if _, _, err := lineUp("result", results, axis); err != nil {
		return f, nil, err
	}
	distinct, firsts, which := []*engine.Array(nil), map[string]int{}, make([]int, len(results))
	for i, home := range f.Homes {
		first, replica := firsts[home.Region.Key()]
		if !replica || home.Region.Empty() {
			first, firsts[home.Region.Key()] = len(distinct), len(distinct)
			distinct = append(distinct, results[i])
		}
		which[i] = first
	}
	patches, shape, err := lineUp("result", distinct, axis)
	joined := engine.Form{Shape: shape, Hint: f.Hint}
	for i, home := range f.Homes {
		joined.Homes = append(joined.Homes, plan.Home{Device: home.Device, Region: patches[which[i]].region})
	}
	return joined, patches, err
}

// splitAxis returns the one axis that a form's blocks cut, or 0 if they cut none.
func splitAxis(f engine.Form) (int, error) {
	var axes []int
	for axis, length := range f.Shape {
		if f.Homes.Splits(axis, length) {
			axes = append(axes, axis)
		}
	}
	if len(axes) > 1 {
		return 0, fmt.Errorf("the axes %v are all split, so each result must have its block's shape; to change it, Reshard to one split axis", axes)
	}
	return cmp.Or(axes...), nil
}

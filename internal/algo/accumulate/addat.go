package accumulate

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/algo/indexing"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// AddAt adds values to the rows of a, across an axis, that index names, once for each time that it names them.
func AddAt(op *engine.Op, a, index *engine.Array, values engine.Operand, axis int) (err error) {
	add := indexing.Addition{Target: a, Index: index, Values: values}
	if add.Axis, add.Shape, err = indexing.CheckIndex(op, a, index, axis); err != nil {
		return err
	}
	value, err := engine.Value(values, a.DType(), add.Shape)
	if err != nil {
		return err
	}
	given := value.DType()
	if values.Array == nil {
		given, add.Values.Number = values.Number.Type, values.Number.Cast(a.DType())
	}
	if given.Kind() >= kernel.KindFloat && a.DType().Kind() < kernel.KindFloat {
		return fmt.Errorf("%v values cannot be added in place to %v; convert one of them with AsType", given, a.DType())
	}
	if plan.Size(add.Shape) == 0 {
		return nil
	}
	add.Addend = kernel.Int64
	if a.DType().Kind() >= kernel.KindFloat {
		add.Addend = kernel.Promote(kernel.Promote(a.DType(), value.DType()), kernel.Float32)
	}
	homes := origins(add)
	add.Room = op.Sixteenth(slices.Concat(homes, a.Homes()))
	wide := kernel.Sum.Accumulator(add.Addend)
	if a.Size()*wide.Size() > add.Room || a.Size() > plan.Size(add.Shape)/len(homes.Devices()) {
		return indexing.Add(op, add)
	}
	t := tally{op, add.Shape, homes, add.Axis, index.NDim(), engine.Read(index).Cast(kernel.Int64), value.Cast(add.Addend)}
	sums, err := t.into(engine.Form{Shape: a.Shape(), Homes: a.Homes()})
	if err != nil {
		return err
	}
	defer op.Free(sums)
	return op.Write(a, engine.Apply(kernel.Add, engine.Read(a).Cast(wide), engine.Read(sums)))
}

// origins says where each value is best added up: where it lies, or else where its index does.
func origins(add indexing.Addition) plan.Placement {
	if v := add.Values.Array; v != nil && !v.Foreign() && v.Size() == plan.Size(add.Shape) {
		return v.Spread(add.Shape, len(add.Shape)-v.NDim()).Form().Homes
	}
	return add.Index.Spread(add.Shape, add.Axis).Form().Homes
}

package stats

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// shortLine is the most elements that are worth leaving to one thread.
const shortLine = 256

// comparedAs holds a dtype that device.Extreme takes for each dtype that converts to it exactly.
var comparedAs = map[kernel.DType]kernel.DType{
	kernel.Bool: kernel.Int32, kernel.Int8: kernel.Int32, kernel.Int16: kernel.Int32, kernel.Int32: kernel.Int32, kernel.Int64: kernel.Int64,
	kernel.Uint8: kernel.Int32, kernel.Uint16: kernel.Int32, kernel.Uint32: kernel.Int64,
	kernel.Float16: kernel.Float32, kernel.BFloat16: kernel.Float32, kernel.Float32: kernel.Float32, kernel.Float64: kernel.Float64,
}

// hasShortLines reports whether argOfLines serves an axis.
func hasShortLines(f engine.Form, axis int) bool {
	_, ok := comparedAs[f.DType]
	return ok && f.Shape[axis] > 0 && f.Shape[axis] <= shortLine && !f.Homes.Splits(axis, f.Shape[axis])
}

// argOfLines is Arg in one pass, along an axis that each block has whole.
func argOfLines(op *engine.Op, a *engine.Array, how kernel.Reduction, o Over) (result *engine.Array, err error) {
	f, axis, values := a.Form(), o.Axes[0], engine.Read(a).Cast(comparedAs[a.DType()])
	if err := op.Ready(values, f.Shape); err != nil {
		return nil, err
	}
	from, shape := intmath.Counting(a.NDim()), a.Shape()
	from[axis], shape[axis] = plan.NoAxis, 1
	if !o.KeepDims {
		from, shape = slices.Delete(from, axis, axis+1), slices.Delete(shape, axis, axis+1)
	}
	p := f.Operand().Reduced(from, shape)
	limit := max(1, min(op.Sixteenth(f.Homes), engine.MaxSlabBytes)/(f.Shape[axis]*values.DType().Size()))
	err = op.Step(func(s *engine.Step) error {
		var places []engine.Place
		result, places = s.NewArray(engine.Form{DType: kernel.Int64, Shape: shape, Homes: p.Homes, Hint: f.Hint})
		for i, place := range places {
			for _, block := range p.Inputs[i] {
				for first, lines := range block.With(axis, plan.Span(0, 1)).Slabs(0, place.Extent.Size(), limit) {
					s.Phase(func() {
						in := s.RowMajor(values, f.Shape, lines.With(axis, block[axis]), place.Access.Device, exchange.Elements)
						s.Call(place.Access.Device, device.Extreme{
							How: how, Type: values.DType(), Outer: lines[:axis].Size(), Length: f.Shape[axis], Inner: lines[axis+1:].Size(),
							In: in.Buffer, InOffset: in.Offset, Out: place.Access.Buffer, OutOffset: first,
						})
					})
				}
			}
		}
		return nil
	})
	return result, err
}

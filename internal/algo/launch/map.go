package launch

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// mapping is one call of Map. Its launch is that of the kernel over the whole result.
type mapping struct {
	launch
	function function
	args     []any
	form     engine.Form
	operands []engine.Operand // by the function's Params, and of their types
	result   *engine.Array
}

// Map applies a function to each element of operands that broadcast. An operand is an *engine.Array, or a Go number or slice.
func Map(f any, args []any) (*engine.Array, error) {
	fn, err := translated(gokernel.Map, f)
	if err == nil {
		err = fn.checkCount(args)
	}
	if err != nil {
		return nil, err
	}
	m := &mapping{launch: launch{Hooks: fn.Hooks}, function: fn, args: args}
	err = m.do("Map", m.ready, m.run)
	return m.result, err
}

// ready makes the operands, and describes the launch over their common shape.
func (m *mapping) ready(op *engine.Op) (err error) {
	if m.operands, err = m.function.operands(op, m.args); err != nil {
		return err
	}
	if m.form, err = op.Meet(m.operands...); err != nil {
		return err
	}
	size, varying := plan.Size(m.form.Shape), uint64(0)
	m.Launch, m.bundles = gokernel.Launch{Grid: gokernel.Grid{League: size, Size: 1}, Lens: []int{size}}, bundles{shape: m.form.Shape}
	for i, operand := range m.operands {
		if operand.Array == nil {
			m.Scalars = append(m.Scalars, operand.Number)
			continue
		}
		varying |= 1 << i
		m.members = append(m.members, replay.Array{Buffer: len(m.arrays)})
		m.arrays, m.Lens = append(m.arrays, operand.Array), append(m.Lens, size)
	}
	m.Kernel = m.function.kernel.Over(varying)
	return nil
}

// operands returns the arguments of Map, and then the captured numbers.
func (f function) operands(op *engine.Op, args []any) (operands []engine.Operand, err error) {
	for i, param := range f.kernel.Args {
		var operand engine.Operand
		if _, isNumber := call.Number(args[i]); isNumber {
			operand.Number, err = numberFor(param, args[i])
		} else if operand.Array, err = call.Array(op, args[i]); err == nil && operand.Array.DType() != param.DType() {
			err = otherDType(param, operand.Array)
		}
		if err != nil {
			return nil, err
		}
		operands = append(operands, operand)
	}
	for _, number := range f.captured {
		operands = append(operands, engine.Operand{Number: number})
	}
	return operands, nil
}

// run leaves the result pending if the function can neither fault nor take long. Otherwise it computes it, and waits for the verdicts.
func (m *mapping) run(op *engine.Op) (err error) {
	values := make([]*engine.Expr, len(m.operands))
	for i, operand := range m.operands {
		if values[i], err = engine.Value(operand, m.function.kernel.Params[i].DType, m.shape); err != nil {
			return err
		}
	}
	p := planner{launch: &m.Launch, devices: 1} // with no bundles, so that it only proves
	whole := p.recall()
	if !slices.ContainsFunc(m.form.Homes.Filled(), func(h plan.Home) bool { return m.needsVerdict(op, whole, h.Device, h.Region.Size()) }) {
		return m.define(op, values, whole.steps)
	}
	var inputs []*engine.Expr
	for i, operand := range m.operands {
		if operand.Array == nil {
			continue
		}
		if err := op.Ready(values[i], m.shape); err != nil {
			return err
		}
		inputs = append(inputs, values[i])
	}
	m.form.DType, m.form.Order = m.function.kernel.ResultType(), nil
	return op.Step(func(s *engine.Step) error {
		result, homes := s.NewArray(m.form)
		if err := m.await(op, s, m.orders(s, inputs, homes)); err != nil {
			return err
		}
		m.result = result
		return nil
	})
}

// define makes the result a pending array, each of whose elements takes some steps.
func (m *mapping) define(op *engine.Op, values []*engine.Expr, steps float64) (err error) {
	costly := steps > plainSteps
	if m.result, err = op.Define(m.form, engine.Invoke(m.function.kernel.Bare(), values, costly)); err != nil || !costly {
		return err
	}
	return op.Step(func(s *engine.Step) error { // the pacer will take the call for one node
		for _, home := range m.form.Homes {
			s.Weigh(home.Device, steps*float64(home.Region.Size()))
		}
		return nil
	})
}

// orders returns a launch for each block of the result, over dense operands.
func (m *mapping) orders(s *engine.Step, inputs []*engine.Expr, homes []engine.Place) (orders []order) {
	for _, home := range homes {
		on, all := home.Access.Device, span{Stop: home.Extent.Size()}
		if all.Len() == 0 {
			continue
		}
		own, part := m.Launch, device.Part{Teams: all}
		own.Grid.League, own.Lens = all.Stop, slices.Repeat([]int{all.Stop}, len(m.Lens))
		for _, e := range inputs {
			at := s.RowMajor(e, m.shape, home.Extent, on, exchange.Elements)
			part.Windows = append(part.Windows, device.Window{Elements: all, Buffer: at.Buffer, Offset: at.Offset})
		}
		part.Windows = append(part.Windows, device.Window{Elements: all, Buffer: home.Access.Buffer})
		orders = append(orders, order{on, device.Threads{Launch: own, Parts: []device.Part{part}}, new(latticeOf(home.Extent, m.shape))})
	}
	return orders
}

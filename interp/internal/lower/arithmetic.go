package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"math"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) binary(i *ssa.BinOp) {
	switch {
	case f.decidesBranch(i):
	case i.Op == token.ADD && f.types.Type(i.Type()).Kind() == reflect.String:
		f.concatenate(i)
	case !f.native(i):
		equal, result := i.Op == token.EQL, f.value(i)
		f.helper([]operand{result}, func(in []reflect.Value) []reflect.Value {
			if t := in[0].Type(); t != in[1].Type() && t.Kind() != reflect.Interface {
				in[1] = reinterpret(in[1], t) // one type is named, or is a channel with a direction
			}
			return values(reflect.ValueOf((in[0].Interface() == in[1].Interface()) == equal).Convert(result.typ))
		}, f.value(i.X), f.value(i.Y))
	default:
		f.guard(i)
		f.assign(f.value(i), "%s", f.operation(i))
	}
}

// native reports whether yaegi does the operation, which leaves out comparing composite values.
func (f *function) native(i *ssa.BinOp) bool {
	t := f.types.Type(i.X.Type())
	return isBasic(t) || t.Kind() == reflect.Pointer && t == f.types.Type(i.Y.Type()) || isNil(i.X) || isNil(i.Y)
}

func isBasic(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

// decidesBranch reports whether the operation is a comparison that can stand in the if after it.
func (f *function) decidesBranch(i *ssa.BinOp) bool {
	instructions := i.Block().Instrs
	branch, ok := instructions[len(instructions)-1].(*ssa.If)
	return ok && branch.Cond == i && len(*i.Referrers()) == 1 && f.native(i)
}

func (f *function) operation(i *ssa.BinOp) string {
	switch {
	case isNil(i.Y):
		return fmt.Sprintf("%s %s nil", f.value(i.X), i.Op)
	case isNil(i.X):
		return fmt.Sprintf("%s %s nil", f.value(i.Y), i.Op)
	}
	if literal, ok := smallInteger(i.Y); ok {
		return fmt.Sprintf("%s %s %d", f.value(i.X), i.Op, literal)
	}
	return fmt.Sprintf("%s %s %s", f.value(i.X), i.Op, f.value(i.Y))
}

// smallInteger returns a constant that is safe to write as a literal, which costs yaegi less than a variable.
func smallInteger(v ssa.Value) (int64, bool) {
	c, ok := v.(*ssa.Const)
	if basic, _ := v.Type().Underlying().(*types.Basic); !ok || basic == nil || basic.Info()&types.IsInteger == 0 {
		return 0, false
	}
	return c.Int64(), c.Int64() > 0 && c.Int64() < math.MaxInt32
}

func isShift(i *ssa.BinOp) bool { return i.Op == token.SHL || i.Op == token.SHR }

// guard prepares for the faults of an operation.
func (f *function) guard(i *ssa.BinOp) {
	y := reflect.Zero(f.types.Type(i.Y.Type()))
	if c, ok := i.Y.(*ssa.Const); !y.CanInt() && !y.CanUint() || ok && c.Int64() > 0 {
		return
	}
	switch {
	case i.Op == token.QUO || i.Op == token.REM:
		f.mark()
	case isShift(i) && y.CanInt():
		amount := f.value(i.Y)
		f.operate(nil, []operand{amount}, func(slot slotOf) run.Operation {
			at := slot(amount)
			return func(frame *run.Frame) {
				if frame.Value(at).Int() < 0 {
					panic(run.Faultf("negative shift amount"))
				}
			}
		})
	}
}

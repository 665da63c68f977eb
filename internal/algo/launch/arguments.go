package launch

import (
	"fmt"
	"math"
	"strings"

	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// bind sorts the arguments of For or Teams into the kernel's arrays and scalars.
func (f function) bind(args []any) (arrays []*engine.Array, scalars []kernel.Scalar, err error) {
	if err := f.checkCount(args); err != nil {
		return nil, nil, err
	}
	for i, param := range f.kernel.Args {
		a, isArray := args[i].(*engine.Array)
		switch {
		case param.Array == nil && isArray:
			return nil, nil, mismatch(param, a, "declare it as a slice, or pass a number")
		case param.Array == nil:
			number, err := numberFor(param, args[i])
			if err != nil {
				return nil, nil, err
			}
			scalars = append(scalars, number)
		case !isArray:
			return nil, nil, mismatch(param, args[i], "pass an array, such as xp.From makes")
		case a.DType() != param.DType():
			return nil, nil, otherDType(param, a)
		default:
			arrays = append(arrays, a)
		}
	}
	return arrays, append(scalars, f.captured...), nil
}

func (f function) checkCount(args []any) error {
	if len(args) == len(f.kernel.Args) {
		return nil
	}
	params := make([]string, len(f.kernel.Args))
	for i, param := range f.kernel.Args {
		params[i] = strings.TrimSpace(param.Name + " " + param.GoType)
	}
	return fmt.Errorf("the kernel needs an argument for each of (%s), but got %d", strings.Join(params, ", "), len(args))
}

// numberFor converts a number as Go would an untyped constant.
func numberFor(param gokernel.Arg, value any) (kernel.Scalar, error) {
	number, ok := call.Number(value)
	t := param.DType()
	if !ok || (number.Type == kernel.Bool) != (t == kernel.Bool) {
		return number, mismatch(param, value, "pass a value of that type")
	}
	converted, err := engine.Convert(number, t)
	if x := number.Float64(); err == nil && t.IsInteger() && x != math.Trunc(x) {
		err = fmt.Errorf("%v is not a whole number", number)
	}
	if err != nil {
		return number, fmt.Errorf("the kernel takes %s %s: %w", param.Name, param.GoType, err)
	}
	return converted, nil
}

func otherDType(param gokernel.Arg, a *engine.Array) error {
	if a.DType().IsHalf() {
		return mismatch(param, a, "Go has no such type, so convert the array with AsType")
	}
	return mismatch(param, a, "change the parameter's type, or convert the array with AsType")
}

func mismatch(param gokernel.Arg, value any, remedy string) error {
	return fmt.Errorf("the kernel takes %s %s, but got %s; %s", param.Name, param.GoType, describe(value), remedy)
}

func describe(value any) string {
	if a, ok := value.(*engine.Array); ok {
		return fmt.Sprint("an array of ", a.DType())
	} else if value == nil {
		return "nil"
	}
	return fmt.Sprintf("a value of type %T", value)
}

// checkGrid refuses what no device could launch.
func checkGrid(kind gokernel.Kind, g gokernel.Grid) error {
	switch {
	case g.League < 0 && kind == gokernel.For:
		return fmt.Errorf("the number of threads is %d, which is negative", g.League)
	case g.League < 0:
		return fmt.Errorf("the league is %d, which is negative; Policy.League is the number of teams", g.League)
	case g.Size < 1 || g.Size > gokernel.MaxTeamSize:
		return fmt.Errorf("the team size is %d; Policy.Size must be from 1 to the limit of %d threads", g.Size, gokernel.MaxTeamSize)
	case g.Scratch < 0 || g.Scratch > gokernel.MaxScratch:
		return fmt.Errorf("the scratch is %d bytes; Policy.Scratch must be from 0 to the limit of %d", g.Scratch, gokernel.MaxScratch)
	case g.League > gokernel.MaxThreads/g.Size:
		return fmt.Errorf("the launch has more than the limit of %d threads", gokernel.MaxThreads)
	}
	return nil
}

package lower

import (
	"go/constant"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/notation"
)

// usedOnce reports whether a call is an operator on arrays whose result only goes on to one more operator or reduction,
// as that of a*b does in a*b + c. Those keep no reference to their operands.
func usedOnce(call *ssa.Call) bool {
	if !isOperator(call, "Binary", 0) {
		return false
	}
	use := onlyUse(call, call.Block())
	if boxed, ok := use.(*ssa.MakeInterface); ok {
		next, ok := onlyUse(boxed, call.Block()).(*ssa.Call)
		return ok && (isOperator(next, "Binary", 0) || isOperator(next, "Update", 1))
	}
	next, ok := use.(*ssa.Call)
	return ok && slices.Contains([]string{"Sum", "Prod", "Min", "Max"}, calleeIn(next, notation.ArrayPath))
}

// onlyUse returns the one instruction that uses a value, if it is in that block and so runs once for each; else nil.
func onlyUse(v ssa.Value, block *ssa.BasicBlock) ssa.Instruction {
	if uses := *v.Referrers(); len(uses) == 1 && uses[0].Block() == block {
		return uses[0]
	}
	return nil
}

// isOperator reports whether a call is to the named function of package sugar, and the operator in the given argument
// takes a single operation of the engine, as all but &^ and @ do.
func isOperator(call *ssa.Call, name string, argument int) bool {
	if calleeIn(call, notation.SugarPath) != name {
		return false
	}
	operator, ok := call.Call.Args[argument].(*ssa.Const)
	return ok && !slices.Contains([]string{"&^", "@"}, constant.StringVal(operator.Value))
}

// calleeIn returns the name of the function or method of that package that is called, or "".
func calleeIn(call *ssa.Call, path string) string {
	callee := call.Call.StaticCallee()
	if callee == nil || callee.Object() == nil || callee.Object().Pkg() == nil || callee.Object().Pkg().Path() != path {
		return ""
	}
	return callee.Name()
}

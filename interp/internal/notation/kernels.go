package notation

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// Why notation cannot be in a kernel. Most of it fails Go's type check first, and the rest is refused at the launch.
const (
	PowerInKernel = "a kernel cannot use **, which is not Go; multiply, or call math.Pow"
	ArrayInKernel = "a kernel cannot use a whole array; pass it as an argument, and take it as a slice or, in Map, as one element"
)

// kernelAt says which argument of a launch is its function.
var kernelAt = map[string]int{"Map": 0, "For": 1, "Teams": 1}

// kernelIn returns the body of a function that can only be a kernel: a literal in a launch, or one that takes a Team.
func (f facts) kernelIn(node ast.Node) *ast.BlockStmt {
	takesTeam := func(signature *ast.FuncType) bool {
		list := signature.Params.List
		return len(list) > 0 && f.TypeOf(list[0].Type) != nil && types.Unalias(f.TypeOf(list[0].Type)).String() == ArrayPath+".Team"
	}
	switch node := node.(type) {
	case *ast.CallExpr:
		if at, launches := kernelAt[f.arrayCallee(node)]; launches && at < len(node.Args) {
			if literal, ok := ast.Unparen(node.Args[at]).(*ast.FuncLit); ok {
				return literal.Body
			}
		}
	case *ast.FuncLit:
		if takesTeam(node.Type) {
			return node.Body
		}
	case *ast.FuncDecl:
		if takesTeam(node.Type) {
			return node.Body
		}
	}
	return nil
}

// blameKernels gives a kernel that uses notation one fault, which says that it may not. The faults that this replaces
// have remedies that the launch would refuse.
func (f facts) blameKernels(file *ast.File, faults []types.Error) []types.Error {
	if len(faults) == 0 {
		return nil
	}
	for node := range ast.Preorder(file) {
		body := f.kernelIn(node)
		if body == nil {
			continue
		}
		within := func(fault types.Error) bool {
			return body.Pos() <= fault.Pos && fault.Pos < body.End() && !isUndefined(fault)
		}
		if at := slices.IndexFunc(faults, within); at >= 0 {
			if cause, found := f.notationIn(body); found {
				faults = slices.Insert(slices.DeleteFunc(faults, within), at, cause)
			}
		}
	}
	return faults
}

func (f facts) notationIn(body *ast.BlockStmt) (cause types.Error, found bool) {
	for node := range ast.Preorder(body) {
		if name, ok := node.(*ast.Ident); ok && f.Uses[name] != nil && IsArray(f.Uses[name].Type()) {
			return types.Error{Pos: name.Pos(), Msg: ArrayInKernel}, true
		} else if name, _ := callOf(node); strings.Contains(name, "Pow") && !found {
			cause, found = types.Error{Pos: node.Pos(), Msg: PowerInKernel}, true
		}
	}
	return cause, found
}

// warnOfKernelArguments looks for integer divisions in the arguments of a launch or of AtomicAdd, and reports whether
// the call is one of those. Their numbers go to typed parameters, so only one that goes to a float gets a warning.
func (s *survey) warnOfKernelArguments(name string, call *ast.CallExpr) bool {
	at, known := kernelAt[name]
	if known = known || name == "AtomicAdd"; !known || len(call.Args) <= at {
		return known
	}
	warn := func(argument ast.Expr, to types.Type) {
		if basic, ok := to.Underlying().(*types.Basic); ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 {
			s.warnOfDivision(argument)
		}
	}
	switch t := underlying(s.valueType(call.Args[at])).(type) {
	case *types.Slice:
		warn(call.Args[len(call.Args)-1], t.Elem())
	case *types.Signature:
		// For and Teams have one argument before the function, and it has one parameter before theirs.
		for i := at + 1; i < min(len(call.Args), t.Params().Len()+1); i++ {
			warn(call.Args[i], t.Params().At(i-1).Type())
		}
	}
	return true
}

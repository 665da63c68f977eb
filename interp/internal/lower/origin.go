package lower

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/internal/gokernel/translate"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/origin"
	"github.com/xrepl-go/xrepl/interp/internal/run"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// originOf returns what a kernel would be made of, or nil if the function cannot be part of one.
func (k *link) originOf(function *ssa.Function) *origin.Origin {
	method, _ := function.Object().(*types.Func)
	switch kind, _, _ := strings.Cut(function.Synthetic, " "); {
	case kind == "bound":
		return origin.Wrapper(k.checker.Files, k.methods, method, function.FreeVars[0].Type(), function.Signature)
	case kind == "thunk":
		return origin.Wrapper(k.checker.Files, k.methods, method, nil, function.Signature)
	case kind == "wrapper", !inUserCode(function), method != nil && method == k.unit.Entry:
		return nil
	}
	switch function.Syntax().(type) {
	case *ast.FuncDecl, *ast.FuncLit:
	default:
		return nil // an initialiser, or the body of a range over a function
	}
	outer := function
	for outer.Parent() != nil {
		outer = outer.Parent()
	}
	arguments := map[*types.TypeParam]types.Type{}
	for i, argument := range outer.TypeArgs() {
		arguments[outer.TypeParams().At(i)] = argument
	}
	unit := cmp.Or(k.checker.Source(cmp.Or(outer.Origin(), outer).Pkg.Pkg), k.unit)
	made := k.newOrigin(unit, function.Syntax(), arguments)
	for _, captured := range function.FreeVars {
		made.Captured = append(made.Captured, captured.Name())
	}
	return made
}

func (k *link) newOrigin(unit *check.Unit, function ast.Node, arguments map[*types.TypeParam]types.Type) *origin.Origin {
	function, text := unit.AsWritten(function)
	source := &translate.Source{
		Name: "func literal", Node: function, Files: k.checker.Files, Package: unit.Package, Info: unit.Info,
		TypeArgs: arguments, Line: lineFinder(text),
	}
	if !unit.Program {
		source.Elsewhere = k.Names.Lookup
	}
	if declaration, ok := function.(*ast.FuncDecl); ok {
		source.Name = declaration.Name.Name
	}
	made := &origin.Origin{
		Source:  func() (*translate.Source, error) { return source, nil },
		Unit:    unit,
		Globals: map[*types.Var]reflect.Value{}, Callees: map[*types.Func]*run.Func{}, Methods: k.methods,
	}
	for node := range ast.Preorder(function) {
		name, _ := node.(*ast.Ident)
		switch object := unit.Info.Uses[name].(type) {
		case *types.Var:
			if address, ok := k.globals[object]; ok {
				made.Globals[object] = address
			}
		case *types.Func:
			if slot := k.Slot(object); slot != nil {
				made.Callees[object] = slot
			}
		}
	}
	return made
}

// lineFinder cuts the text only when a line is asked for, as few functions become kernels.
func lineFinder(text syntax.Cell) func(number int) string {
	lines := sync.OnceValue(func() []string { return strings.Split(text.Text, "\n") })
	return func(number int) string {
		if at := number - text.Line; at >= 0 && at < len(lines()) {
			return lines()[at]
		}
		return ""
	}
}

// declareOrigins lets kernels find the unit's methods, and its generic declarations, which are never lowered themselves.
func (k *link) declareOrigins() {
	for _, declaration := range k.unit.Files[0].Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok {
			continue
		}
		object := k.unit.Info.Defs[function.Name].(*types.Func)
		declared := func() *run.Code { return run.Declared(k.newOrigin(k.unit, function, nil)) }
		switch {
		case k.generics[k.unit.Replaces[object]] != nil:
			k.program.replacements = append(k.program.replacements, replacement{k.generics[object].declared, declared()})
		case k.generics[object] != nil:
			k.generics[object].declared.Swap(declared())
		case object.Signature().RecvTypeParams().Len() > 0:
			slot := k.machine.NewFunc()
			slot.Swap(declared())
			k.declareMethod(object, slot)
		case object.Signature().Recv() != nil:
			k.declareMethod(object, k.funcs[object])
		case k.unit.Extends[object] != nil:
			k.declareMethod(k.unit.Extends[object], k.funcs[object])
		}
	}
}

func (k *link) declareMethod(method *types.Func, slot *run.Func) {
	methods := k.methods
	methods.Declare(method, slot)
	k.program.undo = append(k.program.undo, func() { methods.Forget(method) })
}

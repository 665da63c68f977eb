package origin

import (
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/xrepl-go/xrepl/internal/gokernel/translate"
)

// self is what a method value captures.
const self = "receiver"

// Wrapper returns the origin of a method value, which has a receiver, or of a method expression, which has none.
// Its source is the literal that a user would write in its place, and stands at the method's line.
func Wrapper(files *token.FileSet, methods *Methods, method *types.Func, receiver types.Type, signature *types.Signature) *Origin {
	source := func() (*translate.Source, error) {
		pkg := types.NewPackage("main", "main")
		names, head := declare(pkg, signature)
		if receiver != nil {
			pkg.Scope().Insert(types.NewVar(token.NoPos, pkg, self, receiver))
			names = slices.Insert(names, 0, self)
		}
		call := fmt.Sprintf("%s.%s(%s)", names[0], method.Name(), strings.Join(names[1:], ", "))
		if signature.Results().Len() > 0 {
			call = "return " + call
		}
		at, text := files.Position(method.Pos()), head+" { "+call+" }"
		literal, err := parser.ParseExprFrom(files, at.Filename, fmt.Sprintf("/*line :%d:1*/%s", max(at.Line, 1), text), 0)
		if err != nil {
			return nil, err
		}
		info := translate.NewInfo()
		if types.CheckExpr(files, pkg, token.NoPos, literal, info) != nil {
			return nil, fmt.Errorf("the method %s is not supported as a value in a kernel; call it in a func literal", method.Name())
		}
		line := func(int) string { return text }
		return &translate.Source{Name: method.Name(), Node: literal, Files: files, Package: pkg, Info: info, Line: line}, nil
	}
	return &Origin{Source: sync.OnceValues(source), Method: method, Captured: []string{self}, Bound: true, Methods: methods}
}

// declare names a signature's types in a package. It returns names for the parameters, and the start of a literal that has them.
func declare(pkg *types.Package, signature *types.Signature) (names []string, head string) {
	named := func(v *types.Var) string {
		name := fmt.Sprint("Type_", pkg.Scope().Len())
		pkg.Scope().Insert(types.NewTypeName(token.NoPos, pkg, name, v.Type()))
		return name + ", "
	}
	head = "func("
	for parameter := range signature.Params().Variables() {
		name := parameter.Name()
		if !token.IsIdentifier(name) || name == "_" || name == self {
			name = fmt.Sprint("argument_", len(names))
		}
		names, head = append(names, name), head+name+" "+named(parameter)
	}
	head += ") ("
	for result := range signature.Results().Variables() {
		head += named(result)
	}
	return names, head + ")"
}

package persist

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

var errLibraryFunc = errors.New("it holds a function that a library has made, or a generic one of a library")

// funcValue returns the node that gives package values the function in an addressable variable.
func (g *graph) funcValue(variable reflect.Value) *node {
	f := rtype.Snapshot(variable)
	return g.node(rtype.Identity(f), "", func(n *node) { n.code = "var " + funcVariable + " = " + g.expression(n, f) })
}

// expression returns Go that gives a func value.
func (g *graph) expression(n *node, f reflect.Value) string {
	closure := run.ClosureOf(rtype.Body(f.Addr().UnsafePointer()))
	made := originOf(closure)
	switch {
	case made == nil:
		return g.libraryFunc(n, g.Linker.LibraryFunc(f))
	case made.Method != nil:
		return g.methodFunc(n, made.Method, f.Type(), closure.Captured)
	}
	source, _ := made.Source() // only a method value's can fail
	if declaration, ok := source.Node.(*ast.FuncDecl); ok && declaration.Recv == nil {
		return g.declaredFunc(n, source.Info.Defs[declaration.Name].(*types.Func), closure.Func, source.TypeArgs)
	}
	return g.written(n, closure)
}

func (g *graph) libraryFunc(n *node, object *types.Func) string {
	if object == nil {
		n.fail(errLibraryFunc)
		return ""
	}
	n.fail(n.add(object.Pkg().Name(), nil, object.Pkg().Path()))
	return object.Pkg().Name() + "." + object.Name()
}

func (g *graph) declaredFunc(n *node, object *types.Func, slot *run.Func, arguments map[*types.TypeParam]types.Type) string {
	var texts []string
	for parameter := range object.Signature().TypeParams().TypeParams() {
		texts = append(texts, g.spell(n, arguments[parameter]))
	}
	if texts == nil {
		n.use(object.Name(), g.function(object, slot))
		return object.Name()
	}
	g.refer(n, object)
	return object.Name() + "[" + strings.Join(texts, ", ") + "]"
}

// methodFunc returns a method expression, or a literal in place of a method value, which has captured its receiver.
// Written as x.M, that would copy x before it has its value.
func (g *graph) methodFunc(n *node, method *types.Func, t reflect.Type, captured []reflect.Value) string {
	g.refer(n, method)
	signature := g.checkedFor(n, t).Underlying()
	if n.err != nil {
		return ""
	}
	if len(captured) == 0 {
		return fmt.Sprintf("(%s).%s", g.spell(n, signature.(*types.Signature).Params().At(0).Type()), method.Name())
	}
	receiver := rtype.Snapshot(captured[0])
	g.capture(n, types.NewVar(token.NoPos, nil, "receiver", g.checkedFor(n, receiver.Type())), receiver.Addr())
	return g.forwarding(n, signature.(*types.Signature), "receiver."+method.Name())
}

// forwarding returns a literal that passes its arguments on to a function.
func (g *graph) forwarding(n *node, signature *types.Signature, function string) string {
	var parameters, arguments, results []string
	for i := range signature.Params().Len() {
		name, t, dots := fmt.Sprint("a", i), signature.Params().At(i).Type(), ""
		if signature.Variadic() && i == signature.Params().Len()-1 {
			t, dots = t.(*types.Slice).Elem(), "..."
		}
		parameters, arguments = append(parameters, name+" "+dots+g.spell(n, t)), append(arguments, name+dots)
	}
	for result := range signature.Results().Variables() {
		results = append(results, g.spell(n, result.Type()))
	}
	call := function + "(" + strings.Join(arguments, ", ") + ")"
	if results != nil {
		call = "return " + call
	}
	return fmt.Sprintf("func(%s) (%s) { %s }", strings.Join(parameters, ", "), strings.Join(results, ", "), call)
}

package persist

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/xrepl-go/xrepl/interp/internal/origin"
	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

var errLibraryFunc = errors.New("it holds a method value, or a function of a library that has no name of its own")

// bodyOf is the key of the node for a function's body.
type bodyOf struct{ header *node }

// function returns the header of a function, which is known by its slot: each redefinition is another object.
func (g *graph) function(object *types.Func, slot *run.Func) *node {
	if slot == nil {
		return g.node(object, object.Name(), func(n *node) { n.fail(errors.New("it is no function of the session")) })
	}
	n := g.node(slot, object.Name(), func(n *node) {
		n.code = "func " + object.Name() + strings.TrimPrefix(g.spell(n, object.Type()), "func")
		n.body = g.body(n, slot)
		n.body.use(object.Name(), n)
		n.needs = append(n.needs, n.body)
	})
	// The header stands where the earliest of them did, since the methods of a generic type beside it may call it.
	if n.unit == nil || object.Pos() < n.time {
		n.unit, n.time = object.Pkg(), object.Pos()
	}
	return n
}

// method returns the header of a method, which does not need its body.
func (g *graph) method(method *types.Func) *node {
	receiver := types.Unalias(method.Signature().Recv().Type())
	named, star := receiver, ""
	if pointer, ok := receiver.(*types.Pointer); ok {
		named, star = types.Unalias(pointer.Elem()), "*"
	}
	owner := named.(*types.Named).Obj()
	n := g.node(method, owner.Name()+"."+method.Name(), func(n *node) {
		n.code = fmt.Sprintf("func (%s%s) %s%s", star, g.spell(n, named), method.Name(), strings.TrimPrefix(g.spell(n, method.Type()), "func"))
		n.inPlace = method.Signature().RecvTypeParams().Len() > 0
		if n.time = method.Pos(); n.time < g.Types.byName[owner].end {
			n.unit = owner.Pkg()
		}
	})
	n.body = g.body(n, g.Linker.Slot(method))
	return n
}

func (g *graph) body(header *node, slot *run.Func) *node {
	return g.node(bodyOf{header}, header.label, func(n *node) { n.code = g.written(n, &run.Closure{Func: slot}) })
}

// originOf returns nil for a function that the user has not written.
func originOf(closure *run.Closure) *origin.Origin {
	if closure == nil || closure.Func == nil {
		return nil
	}
	if made, _ := closure.Func.Origin().(*origin.Origin); made != nil && made.Unit != nil {
		return made
	}
	return nil
}

// written returns the text of a function, and adds what it uses to a node.
func (g *graph) written(n *node, closure *run.Closure) string {
	made := originOf(closure)
	if made == nil {
		n.fail(errLibraryFunc)
		return ""
	}
	source, _ := made.Source() // only a method value's can fail
	for _, object := range outerObjects(source.Node, source.Info) {
		v, _ := object.(*types.Var)
		f, _ := object.(*types.Func)
		switch captured := slices.Index(made.Captured, object.Name()); {
		case made.Globals[v].IsValid():
			n.use(v.Name(), g.variable(v, made.Globals[v]))
		case made.Unit.Hoisted[v] != nil && captured >= 0: // a variable of the literal's own cell
			n.use(v.Name(), g.variable(v, closure.Captured[captured]))
		case made.Unit.Hoisted[v] != nil:
			g.refer(n, made.Unit.Hoisted[v])
		case made.Callees[f] != nil && f.Signature().Recv() == nil:
			n.use(f.Name(), g.function(f, made.Callees[f]))
		default:
			g.refer(n, object)
		}
	}
	_, text := made.Unit.AsWritten(source.Node)
	code := textOf(source.Files, text, source.Node)
	if code == "" {
		n.fail(errors.New("its text is lost"))
	}
	return code
}

// funcValue returns the node that gives package values the function in a variable.
func (g *graph) funcValue(variable reflect.Value) *node {
	f := rtype.Snapshot(variable)
	return g.node(*(*unsafe.Pointer)(f.Addr().UnsafePointer()), "", func(n *node) {
		n.code = "var " + funcVariable + " = " + g.expression(n, f)
	})
}

// expression returns Go that gives a func value.
func (g *graph) expression(n *node, f reflect.Value) string {
	body := rtype.Body(f.Addr().UnsafePointer())
	if body == nil {
		return g.compiledFunc(n, runtime.FuncForPC(f.Pointer()).Name())
	}
	closure := run.ClosureOf(body)
	if made := originOf(closure); made != nil {
		source, _ := made.Source()
		if declaration, ok := source.Node.(*ast.FuncDecl); ok && declaration.Recv == nil {
			return g.declaredFunc(n, source.Info.Defs[declaration.Name].(*types.Func), closure.Func, source.TypeArgs)
		}
	}
	return g.written(n, closure)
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

// compiledFunc takes a name as the runtime has it, such as "math/cmplx.Abs".
func (g *graph) compiledFunc(n *node, name string) string {
	dot := max(strings.LastIndexByte(name, '.'), 0)
	object, ok := g.compiled(name[:dot], name[dot+1:]).(*types.Func)
	if !ok {
		n.fail(errLibraryFunc)
		return ""
	}
	n.fail(n.add(object.Pkg().Name(), nil, object.Pkg().Path()))
	return object.Pkg().Name() + "." + object.Name()
}

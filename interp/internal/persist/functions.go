package persist

import (
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/origin"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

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
		signature := strings.TrimPrefix(g.spell(n, method.Type()), "func")
		n.code = fmt.Sprintf("func (%s %s%s) %s%s", method.Signature().Recv().Name(), star, g.spell(n, named), method.Name(), signature)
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

// originOf returns nil for a function of a library.
func originOf(closure *run.Closure) *origin.Origin {
	if closure == nil || closure.Func == nil {
		return nil
	}
	made, _ := closure.Func.Origin().(*origin.Origin)
	return made
}

// written returns the text of a function, and adds what it uses to a node.
func (g *graph) written(n *node, closure *run.Closure) string {
	made := originOf(closure)
	if made == nil || made.Unit == nil {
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
		case v != nil && captured >= 0 && len(source.TypeArgs) == 0:
			g.capture(n, v, closure.Captured[captured])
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

// capture saves a closure's local variable as one at the top level that only the closures over it can see.
func (g *graph) capture(n *node, v *types.Var, address reflect.Value) {
	local := g.variable(v, address)
	local.label = "" // if it fails, its name would tell the user less than its reason
	n.use(v.Name(), local)
}

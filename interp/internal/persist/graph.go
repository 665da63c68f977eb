package persist

import (
	"context"
	"errors"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strings"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/values"
)

// graph is the declarations that a session's names lead to.
type graph struct {
	Session
	ctx      context.Context
	probe    func(*engine.Array) error
	nodes    []*node
	byKey    map[any]*node
	unfilled []func()
}

// node returns the node for a key. A new one is filled in later, so that long chains need no recursion.
func (g *graph) node(key any, label string, fill func(*node)) *node {
	if g.byKey[key] == nil {
		n := &node{scope: newScope(), label: label}
		g.byKey[key], g.nodes, g.unfilled = n, append(g.nodes, n), append(g.unfilled, func() { fill(n) })
	}
	return g.byKey[key]
}

func (g *graph) fillAll() {
	for len(g.unfilled) > 0 {
		fill := g.unfilled[0]
		g.unfilled = g.unfilled[1:]
		fill()
	}
}

// object returns the node of an object at the top level.
func (g *graph) object(object types.Object) *node {
	switch object := object.(type) {
	case *types.Var:
		return g.variable(object, g.Linker.Address(object))
	case *types.Func:
		return g.function(object, g.Linker.Slot(object))
	case *types.TypeName:
		return g.node(object, object.Name(), func(n *node) { g.fillType(n, object) })
	case *types.Const:
		return g.node(object, object.Name(), func(n *node) {
			n.unit, n.code = object.Pkg(), "const "+object.Name()
			if basic, ok := object.Type().(*types.Basic); !ok || basic.Info()&types.IsUntyped == 0 {
				n.code += " " + g.spell(n, object.Type())
			}
			n.code += " = " + literal(object.Val(), object.Type().Underlying().(*types.Basic))
		})
	}
	return g.node(object, object.Name(), func(n *node) {
		n.code = fmt.Sprintf("import %s %q", object.Name(), object.(*types.PkgName).Imported().Path())
	})
}

// literal returns an expression that has a constant's exact value, and its kind if that is untyped.
func literal(value constant.Value, t *types.Basic) string {
	float := func(part constant.Value) string {
		text := constant.ToFloat(part).ExactString() // an integer, a fraction, or hexadecimal with an exponent
		if strings.Contains(text, "p") {
			return text
		}
		return strings.Replace(text, "/", ".0/", 1) + ".0"
	}
	switch {
	case t.Info()&types.IsComplex != 0:
		return fmt.Sprintf("%s + %s*1i", float(constant.Real(value)), float(constant.Imag(value)))
	case t.Info()&types.IsFloat != 0:
		return float(value)
	case t.Kind() == types.UntypedRune:
		return `'\x00' + ` + value.ExactString()
	}
	return value.ExactString()
}

// variable returns the node of a variable, which is known by its memory: several objects may stand for it.
func (g *graph) variable(v *types.Var, address reflect.Value) *node {
	type place struct {
		address unsafe.Pointer
		name    string // since all variables of no size have one address
		typ     reflect.Type
	}
	if !address.IsValid() || !token.IsIdentifier(v.Name()) {
		return g.node(v, v.Name(), func(n *node) { n.fail(errors.New("it is no variable of the session")) })
	}
	return g.node(place{address.UnsafePointer(), v.Name(), address.Type()}, v.Name(), func(n *node) {
		n.variable = address.Elem()
		n.fail(values.Check(n.variable, &surveyor{graph: g, variable: n, needed: map[*node]bool{}}))
		n.code = "var " + v.Name() + " " + g.spell(n, v.Type())
	})
}

func (g *graph) fillType(n *node, name *types.TypeName) {
	source, ok := g.Types.byName[name]
	if !ok || source.code == "" {
		n.fail(errors.New("its text is lost"))
		return
	}
	n.unit, n.time, n.code = name.Pkg(), source.end, "type "+source.code
	for _, object := range source.uses {
		g.refer(n, object)
	}
	if named, ok := name.Type().(*types.Named); ok && !name.IsAlias() {
		for method := range named.Methods() {
			n.needs = append(n.needs, g.method(method))
		}
	}
}

// refer adds what a name in a node's code stands for.
func (g *graph) refer(n *node, object types.Object) {
	function, _ := object.(*types.Func)
	switch imported, ok := object.(*types.PkgName); {
	case ok:
		n.fail(n.add(object.Name(), nil, imported.Imported().Path()))
	case function != nil && function.Signature().Recv() != nil:
		if g.Linker.Slot(function.Origin()) != nil { // else it is an interface's
			n.needs = append(n.needs, g.method(function.Origin()).body)
		}
	case isGlobal(object):
		n.use(object.Name(), g.object(object))
	default:
		n.fail(fmt.Errorf("it holds a closure over %s, which is a local type or constant, or part of a generic function", object.Name()))
	}
}

// maxFuncs bounds the func values of one variable, since each becomes code of its own.
const maxFuncs = 10_000

// surveyor is the values.Namer that adds what a variable's value needs to its node.
type surveyor struct {
	*graph
	variable *node
	needed   map[*node]bool
	funcs    int // among those
}

func (s *surveyor) need(n *node) (int, error) {
	if !s.needed[n] {
		s.needed[n], s.variable.needs = true, append(s.variable.needs, n)
	}
	return 0, s.ctx.Err()
}

func (s *surveyor) Type(t reflect.Type) (int, error)   { return s.need(s.typeValue(t)) }
func (s *surveyor) Array(a *engine.Array) (int, error) { return 0, s.probe(a) }

func (s *surveyor) Func(f reflect.Value) (int, error) {
	n := s.funcValue(f)
	if !s.needed[n] {
		if s.funcs++; s.funcs > maxFuncs {
			return 0, fmt.Errorf("it holds more than %d func values", maxFuncs)
		}
	}
	return s.need(n)
}

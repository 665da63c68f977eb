package run

import (
	"reflect"
	"unsafe"

	"github.com/traefik/yaegi/interp"
)

// This file is all that is known of the inside of yaegi, whose version is pinned. Its public ways to
// call a function, and to be called back, each cost several allocations for each call and each variable.

// An action is what yaegi compiles a node to: it does the node's work and returns the next action.
type action func(*Frame) action

// yaegiFrame repeats the frame that actions work on.
type yaegiFrame struct {
	_     uint64
	_     [3]unsafe.Pointer
	slots []reflect.Value
	_     [15]uintptr // for what lowered code never does: closures, defer and channels
}

// node is a node of yaegi's syntax tree, which is also its graph of control flow.
type node struct{}

var (
	rootField, _ = reflect.TypeFor[interp.Program]().FieldByName("root")

	childrenOf  = nodeField[[]*node]("child")
	textOf      = nodeField[string]("ident")
	startOf     = nodeField[*node]("start")
	nextOf      = nodeField[*node]("tnext")
	elseOf      = nodeField[*node]("fnext")
	slotOf      = nodeField[int]("findex")
	slotTypesOf = nodeField[[]reflect.Type]("types")
	generatorOf = nodeField[func(*node)]("gen")
	actionOf    = nodeField[action]("exec")
)

func nodeField[T any](name string) func(*node) *T {
	field, ok := rootField.Type.Elem().FieldByName(name)
	if !ok || field.Type.Kind() != reflect.TypeFor[T]().Kind() {
		panic("this version of yaegi has no field " + name + " in its nodes")
	}
	return func(n *node) *T { return (*T)(unsafe.Add(unsafe.Pointer(n), field.Offset)) }
}

func rootOf(program *interp.Program) *node {
	return *(**node)(unsafe.Add(unsafe.Pointer(program), rootField.Offset))
}

func (n *node) children() []*node { return *childrenOf(n) }

func (n *node) lastChild() *node { return n.children()[len(n.children())-1] }

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children() {
		child.walk(visit)
	}
}

// perform makes the node do an operation in place of its own work. Call link once all actions are
// generated: until then the start of a loop has only a stand-in, which costs a call.
func (n *node) perform(operation Operation, index int) (link func()) {
	var next action
	*generatorOf(n) = func(n *node) { *actionOf(n) = operate(operation, index, &next) }
	return func() { next = *actionOf(*nextOf(n)) }
}

func operate(operation Operation, index int, next *action) action {
	if operation == nil {
		return func(f *Frame) action {
			f.operation = index
			return *next
		}
	}
	return func(f *Frame) action {
		f.operation = index
		operation(f)
		return *next
	}
}

// bypass takes out of the flow of control the nodes that do as little as idle does: labels, jumps,
// blocks and the like, which are most of them.
func (n *node) bypass(idle *node) {
	code := func(n *node) uintptr { return reflect.ValueOf(*generatorOf(n)).Pointer() }
	skip := func(to **node) {
		for *to != nil && code(*to) == code(idle) && *nextOf(*to) != nil {
			*to = *nextOf(*to)
		}
	}
	n.walk(func(n *node) {
		skip(nextOf(n))
		skip(elseOf(n))
	})
}

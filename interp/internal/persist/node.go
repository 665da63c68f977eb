package persist

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
)

// A scope is what the names in some code stand for.
type scope struct {
	uses    map[string]*node
	imports map[string]string
}

func newScope() scope { return scope{map[string]*node{}, map[string]string{}} }

// add gives a name to a node, or else to the package with a path.
func (s scope) add(name string, to *node, path string) error {
	if known := s.uses[name] != nil || s.imports[name] != ""; known && (s.uses[name] != to || s.imports[name] != path) {
		return fmt.Errorf("it uses two things that are named %s", name)
	}
	if to != nil {
		s.uses[name] = to
	} else {
		s.imports[name] = path
	}
	return nil
}

func (s scope) addAll(other scope) error {
	for name, to := range other.uses {
		if err := s.add(name, to, ""); err != nil {
			return err
		}
	}
	for name, path := range other.imports {
		if err := s.add(name, nil, path); err != nil {
			return err
		}
	}
	return nil
}

// used returns the nodes in the order of their names.
func (s scope) used() (nodes []*node) {
	for _, name := range slices.Sorted(maps.Keys(s.uses)) {
		nodes = append(nodes, s.uses[name])
	}
	return nodes
}

// A node is one declaration.
type node struct {
	scope
	label string // as the user knows it; empty for a type or a function that only a value has
	code  string
	needs []*node // beside those that it uses. They must be saved too, but may come later
	err   error   // why it cannot be saved

	unit *types.Package // if it was checked together with others, with which it then shares a piece
	time token.Pos      // orders the types and their later methods

	body     *node         // of the header of a function or a method
	inPlace  bool          // the body takes the header's place, as that of a generic type's method must
	variable reflect.Value // of a variable
}

// fail keeps the first reason.
func (n *node) fail(err error) {
	if n.err == nil {
		n.err = err
	}
}

func (n *node) use(name string, other *node) { n.fail(n.add(name, other, "")) }

func (n *node) dependencies() []*node { return append(n.used(), n.needs...) }

// written returns the node's code, and its scope.
func (n *node) written() (string, scope) {
	switch {
	case n.body == nil:
		return n.code, n.scope
	case n.body.err != nil:
		return fmt.Sprintf("%s { panic(%q) }", n.code, fmt.Sprintf("%s was not saved in the checkpoint, since %v", n.label, n.body.err)), n.scope
	case n.inPlace:
		return n.body.code, n.body.scope
	}
	return n.code + " { panic(0) }", n.scope
}

// spreadFailures fails the nodes that depend on one that has failed.
func spreadFailures(nodes []*node) {
	dependents := map[*node][]*node{}
	var failed []*node
	for _, n := range nodes {
		for _, other := range n.dependencies() {
			dependents[other] = append(dependents[other], n)
		}
		if n.err != nil {
			failed = append(failed, n)
		}
	}
	for i := 0; i < len(failed); i++ {
		cause := failed[i]
		for _, n := range dependents[cause] {
			if n.err != nil {
				continue
			}
			if n.err, failed = cause.err, append(failed, n); cause.label != "" && cause.label != n.label {
				n.err = fmt.Errorf("it uses %s, which is not saved", cause.label)
			}
		}
	}
}

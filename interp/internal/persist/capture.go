package persist

import (
	"context"
	"fmt"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/checkpoint"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/lower"
	"github.com/xrepl-go/xrepl/interp/internal/values"
)

// The variables of the pieces that give package values a type, and a function.
const typeVariable, funcVariable = "_type", "_func"

// Session is what holds a session's names.
type Session struct {
	Checker *check.Checker
	Linker  *lower.Linker
	Types   *TypeSources
}

// Capture returns the contents of a checkpoint, but for Written and Titles. Outputs are no names.
// probe says why an array cannot be saved.
func (s Session) Capture(ctx context.Context, probe func(*engine.Array) error) (*checkpoint.Contents, error) {
	g := &graph{Session: s, ctx: ctx, probe: probe, byKey: map[any]*node{}}
	var roots []*node
	for _, name := range slices.Sorted(maps.Keys(s.Checker.Names())) {
		if token.IsIdentifier(name) {
			roots = append(roots, g.object(s.Checker.Names()[name]))
		}
	}
	g.fillAll()
	live, a := g.settle(roots)
	if err := ctx.Err(); err != nil { // which has failed the variables that were surveyed since
		return nil, err
	}
	c := &checkpoint.Contents{Program: checkpoint.Program{Pieces: a.pieces, Names: map[string]int{}, Unsaved: unsaved(roots, live)}}
	for _, n := range roots {
		if n.err == nil {
			c.Names[n.label] = a.index[n]
		}
	}
	var variables []reflect.Value
	for _, n := range live {
		if n.variable.IsValid() {
			variables, c.Variables = append(variables, n.variable), append(c.Variables, a.index[n])
		}
	}
	var err error
	c.Values, err = values.Encode(variables, &numberer{g, a, c, map[*engine.Array]int{}})
	return c, err
}

// settle drops nodes until the rest make a program that checks.
func (g *graph) settle(roots []*node) ([]*node, *arrangement) {
	for {
		spreadFailures(g.nodes)
		live := reachable(roots)
		a := arrange(live)
		if slices.ContainsFunc(live, func(n *node) bool { return n.err != nil }) {
			continue
		}
		trial := newProgram(check.New(), "")
		for i, piece := range a.pieces {
			if err := trial.add(piece, nil); err != nil {
				for _, n := range a.members[i] {
					n.fail(fmt.Errorf("its code does not check on its own: %w", err))
				}
				break
			}
		}
		if len(trial.bound) == len(a.pieces) {
			return live, a
		}
	}
}

// unsaved lists the names that have failed, and the methods that have of the types that are saved.
func unsaved(roots, live []*node) (list []checkpoint.Unsaved) {
	failed := slices.Clone(roots)
	for _, n := range live {
		if n.body != nil {
			failed = append(failed, n.body)
		}
	}
	for _, n := range failed {
		if n.err != nil {
			reason, _, _ := strings.Cut(n.err.Error(), "\n")
			list = append(list, checkpoint.Unsaved{Name: n.label, Reason: reason})
		}
	}
	return list
}

// numberer is the values.Namer that gives the numbers of pieces, and lists the arrays.
type numberer struct {
	*graph
	arranged *arrangement
	contents *checkpoint.Contents
	arrays   map[*engine.Array]int
}

func (m *numberer) piece(n *node) (int, error) {
	if index, ok := m.arranged.index[n]; ok {
		return index, m.ctx.Err()
	}
	return 0, values.ErrChanged
}

func (m *numberer) Type(t reflect.Type) (int, error)  { return m.piece(m.typeValue(t)) }
func (m *numberer) Func(f reflect.Value) (int, error) { return m.piece(m.funcValue(f)) }

func (m *numberer) Array(a *engine.Array) (int, error) {
	if _, known := m.arrays[a]; !known {
		m.arrays[a], m.contents.Arrays = len(m.arrays), append(m.contents.Arrays, a)
	}
	return m.arrays[a], a.Check()
}

package prove

import (
	"runtime"
	"sync"
	"weak"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// outline is the part of a kernel that can change a report. It is immutable, and holds no statement of the kernel's,
// since those lead back to the kernel and would keep it alive.
type outline struct {
	body []*step
	// slots has the place in analysis.values of each variable and then each local memory, or -1 if it does not matter.
	slots  []int
	vars   int
	types  []kernel.DType // by slot
	locals []int          // the slots that are memories
	// written says which types of element the kernel writes in arrays. Any two arrays of a type may be the same memory.
	written [kernel.NumDTypes]bool
}

func (o *outline) localSlot(m *gokernel.Memory) int { return o.slots[o.vars+m.ID] }

type stepKind uint8

const (
	nothing stepKind = iota
	assign           // slot = expr
	include          // some element of slot = expr
	access           // element, whose index is expr
	check            // expr
	branch           // if expr, body, else otherwise
	block            // body
	leave            // target
	loop             // body, for ever
)

// step is a statement of an outline.
type step struct {
	kind       stepKind
	statements float64 // of the kernel's that it stands for, without its bodies

	expr            gokernel.Expr
	slot            int
	element         *gokernel.Element
	use             Use
	body, otherwise []*step
	target          *step
	changed         []int // the slots that its bodies assign, and whose values can outlast them
	geometric       bool  // each turn of the loop multiplies or divides one of those

	parent *step
	order  int
	needed bool
	leaves []*step // of a block
}

var outlines sync.Map // from weak.Pointer[gokernel.Kernel] to *outline

func outlineOf(k *gokernel.Kernel) *outline {
	key := weak.Make(k)
	known, ok := outlines.Load(key)
	if !ok {
		if known, ok = outlines.LoadOrStore(key, newOutline(k)); !ok {
			runtime.AddCleanup(k, func(key weak.Pointer[gokernel.Kernel]) { outlines.Delete(key) }, key)
		}
	}
	return known.(*outline)
}

// outliner copies a kernel as steps, marks those that are needed, and drops the others.
type outliner struct {
	*outline
	variables []variable // as outline.slots
	blocks    map[*gokernel.Block]*step
	roots     []*step // needed for their own sake
	count     int
}

// variable is one of the kernel's, or a local memory.
type variable struct {
	dtype   kernel.DType
	seen    bool
	stores  []*step
	birth   *step // the assignment that comes before every use on every path, if there is such a one
	leaving *bool // set once the body that holds that is over
}

func newOutline(k *gokernel.Kernel) *outline {
	o := outliner{outline: &outline{vars: len(k.Vars)}, blocks: map[*gokernel.Block]*step{}}
	for _, v := range k.Vars {
		o.variables, o.slots = append(o.variables, variable{dtype: v.DType}), append(o.slots, -1)
	}
	for _, m := range k.Locals {
		o.variables, o.slots = append(o.variables, variable{dtype: m.DType, seen: true}), append(o.slots, -1)
	}
	body := o.copy(k.Body, nil)
	for _, s := range o.roots {
		o.need(s)
	}
	o.body, _ = o.prune(body)
	return o.outline
}

func (o *outliner) newStep(s step, parent *step) *step {
	o.count++
	s.parent, s.order = parent, o.count
	if s.kind == access || s.kind == check || s.kind == loop {
		o.roots = append(o.roots, &s)
	}
	return &s
}

func (o *outliner) copy(body []gokernel.Stmt, parent *step) (steps []*step) {
	over := new(bool)
	for _, s := range body {
		if _, again := s.(*gokernel.Loop); !again {
			steps = append(steps, o.operands(s, parent)...)
		}
		next := o.statement(s, parent)
		if next.statements, steps = 1, append(steps, next); next.kind == assign || next.kind == include {
			v := &o.variables[next.slot]
			if v.stores = append(v.stores, next); !v.seen {
				v.birth, v.leaving = next, over
			}
			o.see(next.slot)
		}
	}
	*over = true
	return steps
}

func (o *outliner) see(id int) {
	v := &o.variables[id]
	if v.seen = true; v.birth != nil && *v.leaving {
		v.birth = nil
	}
}

// operands returns the accesses that a statement itself makes.
func (o *outliner) operands(s gokernel.Stmt, parent *step) (steps []*step) {
	add := func(e *gokernel.Element, u Use) {
		if e.Memory.Space == gokernel.Global {
			steps = append(steps, o.newStep(step{kind: access, expr: e.Index, element: e, use: u}, parent))
			o.written[e.DType] = o.written[e.DType] || u != Reads
		}
	}
	for e := range gokernel.Expressions(gokernel.Operands(s)...) {
		switch e := e.(type) {
		case *gokernel.Var:
			o.see(e.ID)
		case *gokernel.Load:
			add(&e.Element, Reads)
		}
	}
	if store, ok := s.(*gokernel.Store); ok && store.Atomic {
		add(&store.Element, Adds)
	} else if ok {
		add(&store.Element, Writes)
	}
	return steps
}

// statement copies one. Until pruning, a slot is a place in outliner.variables.
func (o *outliner) statement(s gokernel.Stmt, parent *step) *step {
	switch s := s.(type) {
	case *gokernel.Assign:
		return o.newStep(step{kind: assign, slot: s.Var.ID, expr: s.Value}, parent)
	case *gokernel.Clear:
		return o.newStep(step{kind: assign, slot: o.vars + s.Memory.ID, expr: gokernel.Int(0)}, parent)
	case *gokernel.Store:
		if value := s.Value; s.Memory.Space == gokernel.Local {
			if s.Atomic {
				value = gokernel.Add.Of(&gokernel.Load{Element: s.Element}, value)
			}
			return o.newStep(step{kind: include, slot: o.vars + s.Memory.ID, expr: value}, parent)
		}
	case *gokernel.Check:
		return o.newStep(step{kind: check, expr: s.Holds}, parent)
	case *gokernel.If:
		made := o.newStep(step{kind: branch, expr: s.Cond}, parent)
		made.body, made.otherwise = o.copy(s.Then, made), o.copy(s.Else, made)
		return made
	case *gokernel.Block:
		made := o.newStep(step{kind: block}, parent)
		o.blocks[s] = made
		made.body = o.copy(s.Body, made)
		return made
	case *gokernel.Break:
		made := o.newStep(step{kind: leave, target: o.blocks[s.Block]}, parent)
		made.target.leaves = append(made.target.leaves, made)
		return made
	case *gokernel.Loop:
		around, exit := o.newStep(step{kind: block}, parent), new(gokernel.Block)
		o.blocks[exit] = around
		made := o.newStep(step{kind: loop}, around)
		test := &gokernel.If{Cond: s.While, Else: []gokernel.Stmt{&gokernel.Break{Block: exit}}}
		around.body, made.body = []*step{made}, o.copy(append([]gokernel.Stmt{test}, s.Body...), made)
		return around
	}
	return o.newStep(step{}, parent)
}

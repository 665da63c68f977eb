package gokernel

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Kind says which call launches a kernel.
type Kind uint8

// The kinds.
const (
	Map Kind = iota
	For
	Teams
)

// String returns the name of the call.
func (k Kind) String() string { return [...]string{"Map", "For", "Teams"}[k] }

// Kernel is a user's function as the devices run it. It holds no captured value, and is immutable after New.
// Its body is a tree: no statement stands in it twice, and an expression that does is evaluated twice.
type Kernel struct {
	Kind Kind
	Name string
	// Args are the function's parameters, without For's index and the team.
	Args []Arg
	// Captured are the numbers and bools from around the function. They are never assigned.
	Captured []*Var
	Body     []Stmt
	Result   *Var // of Map, which has no builtin, no barrier, and only local memories

	// New sets these.
	Params  []*Var    // what a launch gives: the arguments that are no arrays, and then Captured
	Arrays  []*Memory // the arguments that are
	Uses    []Use     // by Arrays
	Vars    []*Var
	Locals  []*Memory
	Scratch *Memory // nil without any
	Checks  []*Check

	key     string
	derived *sync.Map // the kernels that Over, Bare and Packed have made from it
}

// Use says what a kernel's text does with an array, whether or not a thread comes there.
type Use struct{ Loaded, Stored, Added bool }

// Changes reports whether the array may be written.
func (u Use) Changes() bool { return u.Stored || u.Added }

// Arg is a parameter of a user's function. It has an array or else a variable, which is never assigned.
type Arg struct {
	Name   string
	GoType string // "[]float32"
	Array  *Memory
	Var    *Var
}

// DType returns the type of the number, or of the array's elements.
func (a Arg) DType() kernel.DType {
	if a.Array != nil {
		return a.Array.DType
	}
	return a.Var.DType
}

// New completes a kernel, of which the fields up to Result are set.
func New(k Kernel) *Kernel {
	for _, arg := range k.Args {
		if arg.Array != nil {
			arg.Array.ID, k.Arrays = len(k.Arrays), append(k.Arrays, arg.Array)
		} else {
			k.Params = append(k.Params, arg.Var)
		}
	}
	k.Params = append(k.Params, k.Captured...)
	for _, v := range k.Params {
		k.addVar(v)
	}
	k.number(k.Body)
	k.findUses()
	for s := range Statements(k.Body) {
		if check, ok := s.(*Check); ok {
			if k.derived == nil { // only Over sets that, and its checks are another kernel's, which may be running
				check.ID = len(k.Checks)
			}
			k.Checks = append(k.Checks, check)
		}
	}
	sum := sha256.Sum256([]byte(k.String()))
	k.key, k.derived = string(sum[:]), new(sync.Map)
	return &k
}

// Extend numbers the new variables and memories in a probe's body after k's, and sets its Vars and Locals.
func (k *Kernel) Extend(p *Probe) {
	wider := Kernel{Vars: slices.Clip(k.Vars), Locals: slices.Clip(k.Locals)}
	wider.number(p.Body)
	p.Vars, p.Locals = len(wider.Vars), wider.Locals[len(k.Locals):]
}

// number gives an ID to each variable and local memory of a body that has none.
func (k *Kernel) number(body []Stmt) {
	for s := range Statements(body) {
		switch s := s.(type) {
		case *Assign:
			k.addVar(s.Var)
		case *Store:
			k.addMemory(s.Memory)
		case *Clear:
			k.addMemory(s.Memory)
		}
		for e := range Expressions(Operands(s)...) {
			if load, ok := e.(*Load); ok {
				k.addMemory(load.Memory)
			}
		}
	}
}

func (k *Kernel) findUses() {
	k.Uses = make([]Use, len(k.Arrays))
	for s := range Statements(k.Body) {
		if s, ok := s.(*Store); ok && s.Memory.Space == Global {
			u := &k.Uses[s.Memory.ID]
			u.Stored, u.Added = u.Stored || !s.Atomic, u.Added || s.Atomic
		}
		for e := range Expressions(Operands(s)...) {
			if l, ok := e.(*Load); ok && l.Memory.Space == Global {
				k.Uses[l.Memory.ID].Loaded = true
			}
		}
	}
}

func (k *Kernel) addVar(v *Var) {
	if !v.numbered {
		v.ID, v.numbered, k.Vars = len(k.Vars), true, append(k.Vars, v)
	}
}

func (k *Kernel) addMemory(m *Memory) {
	if m.Space == Scratch {
		k.Scratch = m
	} else if m.Space == Local && !m.numbered {
		m.ID, m.numbered, k.Locals = len(k.Locals), true, append(k.Locals, m)
	}
}

// Key is the same for kernels that differ only in names, positions and messages, and so can share compiled code.
func (k *Kernel) Key() string { return k.key }

// ResultType returns the type that a kernel of Map gives.
func (k *Kernel) ResultType() kernel.DType { return k.Result.DType }

// Over returns a kernel of Map as one of For. The arguments whose bits are set in varying become arrays, of which thread i
// reads element i. It writes its result to one more array, which is the last. There are no checks of those indices.
func (k *Kernel) Over(varying uint64) *Kernel {
	if known, ok := k.derived.Load(varying); ok {
		return known.(*Kernel)
	}
	over := Kernel{Kind: For, Name: k.Name, Captured: k.Captured, Vars: k.Vars, Locals: k.Locals, derived: k.derived}
	element := func(name string, t kernel.DType) Element {
		m := &Memory{Name: name, DType: t}
		over.Args = append(over.Args, Arg{Name: name, Array: m})
		return Element{Memory: m, DType: t, Index: LeagueRank, Slice: name}
	}
	for i, arg := range k.Args {
		if varying>>i&1 == 0 {
			over.Args = append(over.Args, arg)
		} else {
			over.Body = append(over.Body, &Assign{arg.Var, &Load{element(arg.Name, arg.DType())}})
		}
	}
	over.Body = append(append(over.Body, k.Body...), &Store{Element: element("result", k.ResultType()), Value: k.Result})
	known, _ := k.derived.LoadOrStore(varying, New(over))
	return known.(*Kernel)
}

package gokernel

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// packer makes the kernel of Packed. The copy shares nothing that New numbers, since the original may be running.
type packer struct {
	Kernel
	*rewriter
	team     *Var
	packings map[*Memory]packingVars // by the original's arrays
	vars     map[*Var]*Var
	memories map[*Memory]*Memory
}

type packingVars struct {
	digits         []struct{ step, start, pitch, lap *Var }
	offset, origin *Var
}

func (k *Kernel) packed(depth int, digits []int) *Kernel {
	key := fmt.Sprint(depth, digits)
	if known, ok := k.derived.Load(key); ok {
		return known.(*Kernel)
	}
	p := packer{
		Kernel:   Kernel{Kind: k.Kind, Name: k.Name},
		packings: map[*Memory]packingVars{}, vars: map[*Var]*Var{}, memories: map[*Memory]*Memory{},
	}
	p.rewriter = newRewriter(p.expression, p.statement)
	for _, arg := range k.Args {
		p.Args = append(p.Args, Arg{arg.Name, arg.GoType, p.memory(arg.Array), p.variable(arg.Var)})
	}
	for _, v := range k.Captured {
		p.Captured = append(p.Captured, p.variable(v))
	}
	p.findTeam(depth)
	for i, m := range k.Arrays {
		own := packingVars{digits: make([]struct{ step, start, pitch, lap *Var }, digits[i])}
		for n := range own.digits {
			d := &own.digits[n]
			d.step, d.start, d.pitch, d.lap = p.param(), p.param(), p.param(), p.param()
		}
		own.offset, own.origin = p.param(), p.param()
		p.packings[m] = own
	}
	p.copy(k.Body)
	p.Body = p.body
	known, _ := k.derived.LoadOrStore(key, New(p.Kernel))
	return known.(*Kernel)
}

func (p *packer) param() *Var {
	p.Captured = append(p.Captured, &Var{Name: "packing", DType: kernel.Int64})
	return p.Captured[len(p.Captured)-1]
}

// findTeam is Lattice.At without remainders: each lap of the inner axes adds what the next axis steps beyond them.
func (p *packer) findTeam(depth int) {
	var team Expr = p.param()
	for axis := range depth {
		laps := Div.Of(LeagueRank, p.param())
		if axis == 0 {
			laps = LeagueRank
		}
		team = Add.Of(team, Mul.Of(laps, p.param()))
	}
	p.team = p.put(team)
}

// place is Packing.Place.
func (p *packer) place(index Expr, own packingVars) Expr {
	var place Expr = own.origin
	rest := p.put(Add.Of(index, own.offset))
	for n, d := range own.digits {
		digit := rest
		if n < len(own.digits)-1 {
			digit = p.put(Div.Of(rest, d.step))
			rest = p.put(Sub.Of(rest, Mul.Of(digit, d.step)))
		}
		if place = Add.Of(place, Mul.Of(digit, d.pitch)); n > 0 {
			below := Shr.Of(Sub.Of(digit, d.start), Cast(Int(63), kernel.Uint64))
			place = Add.Of(place, And.Of(below, d.lap))
		}
	}
	return place
}

func (p *packer) variable(v *Var) *Var {
	if v != nil && p.vars[v] == nil {
		p.vars[v] = &Var{Name: v.Name, DType: v.DType}
	}
	return p.vars[v]
}

func (p *packer) memory(m *Memory) *Memory {
	if m != nil && p.memories[m] == nil {
		p.memories[m] = &Memory{Name: m.Name, Space: m.Space, DType: m.DType, Len: m.Len}
	}
	return p.memories[m]
}

// statement copies one that has no body.
func (p *packer) statement(s Stmt) Stmt {
	switch s := s.(type) {
	case *Assign:
		return &Assign{p.variable(s.Var), p.expression(s.Value)}
	case *Store:
		return &Store{p.element(s.Element), p.expression(s.Value), s.Atomic}
	case *Clear:
		return &Clear{p.memory(s.Memory)}
	case *Check:
		return &Check{Holds: p.expression(s.Holds), Pos: s.Pos, Format: s.Format, Values: p.expressions(s.Values)}
	}
	return s
}

func (p *packer) element(e Element) Element {
	index := p.expression(e.Index)
	if e.Memory.Space == Global {
		index = p.place(index, p.packings[e.Memory])
	}
	return Element{Memory: p.memory(e.Memory), DType: e.DType, Index: index}
}

func (p *packer) expressions(list []Expr) []Expr {
	copied := make([]Expr, len(list))
	for i, e := range list {
		copied[i] = p.expression(e)
	}
	return copied
}

func (p *packer) expression(e Expr) Expr {
	switch e := e.(type) {
	case *Var:
		return p.variable(e)
	case Builtin:
		if e == LeagueRank {
			return p.team
		}
	case Len:
		return Len{p.memory(e.Array)}
	case *Apply:
		return &Apply{e.Op, e.Form, p.expressions(e.Args)}
	case *Convert:
		return &Convert{e.To, p.expression(e.X)}
	case *Load:
		return &Load{p.element(e.Element)}
	}
	return e
}

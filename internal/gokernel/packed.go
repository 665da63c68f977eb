package gokernel

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// MaxPacking is the most scalars that Packed may add. With them, the largest kernel's arguments still fit the 4 KiB that CUDA passes.
const MaxPacking = 256

// Packing says where the elements of an array lie in a buffer that has only some.
type Packing struct {
	Offset int // is added to an index, which is then split into digits
	Origin int // the place of the element whose digits are their Starts
	Digits []Digit
}

// Digit is the quotient by Step of what the earlier digits leave of an index. The last one's Step is 1.
type Digit struct {
	Step, Radix int
	// Start is the value that comes first in the buffer. Those below it follow Radix-1; the first digit has none below.
	Start int
	Pitch int // in the buffer, from one value to the next
}

// Place returns where an element lies.
func (p Packing) Place(index int) int {
	place, rest := p.Origin, index+p.Offset
	for _, d := range p.Digits {
		place, rest = place+(rest/d.Step-d.Start+d.Radix)%d.Radix*d.Pitch, rest%d.Step
	}
	return place
}

// Packed returns a launch in which team n stands for the n-th of a lattice, and finds each array by a packing.
// All else that a thread sees is as in l, and so are its checks. The kernel depends only on the numbers of digits and on depth,
// which is at least 1 and the number of the lattice's axes.
func (l Launch) Packed(teams Lattice, depth int, arrays []Packing) Launch {
	digits := make([]int, len(arrays))
	for i, p := range arrays {
		digits[i] = len(p.Digits)
	}
	l.Kernel, l.Scalars = l.Kernel.packed(depth, digits), slices.Clip(l.Scalars)
	add := func(numbers ...int) {
		for _, n := range numbers {
			l.Scalars = append(l.Scalars, kernel.Int(int64(n)))
		}
	}
	add(teams.Origin)
	inner, reach := 1, 0
	for _, axis := range slices.Backward(teams.Axes) {
		add(inner, axis.Step-reach)
		inner, reach = inner*axis.Count, axis.Step*axis.Count
	}
	for range depth - len(teams.Axes) {
		add(MaxThreads, 0)
	}
	for _, p := range arrays {
		origin := p.Origin
		for _, d := range p.Digits {
			origin -= d.Start * d.Pitch
			add(d.Step, d.Start, d.Pitch, d.Radix*d.Pitch)
		}
		add(p.Offset, origin)
	}
	return l
}

// PackingScalars returns how many scalars Packed adds, given the digits of all the arrays.
func PackingScalars(depth, arrays, digits int) int { return 1 + 2*depth + 2*arrays + 4*digits }

// packer copies a kernel. The copy shares nothing that New numbers, since the original may be running.
type packer struct {
	Kernel
	team     *Var
	packings map[*Memory]packingVars // by the original's arrays
	vars     map[*Var]*Var
	memories map[*Memory]*Memory
	blocks   map[*Block]*Block
	body     []Stmt // so far, of the innermost statement
}

type packingVars struct {
	digits         []struct{ step, start, pitch, lap *Var }
	offset, origin *Var
}

func (k *Kernel) packed(depth int, digits []int) *Kernel {
	key := fmt.Sprint(depth, digits)
	if known, ok := k.forms.Load(key); ok {
		return known.(*Kernel)
	}
	p := packer{
		Kernel:   Kernel{Kind: k.Kind, Name: k.Name},
		packings: map[*Memory]packingVars{}, vars: map[*Var]*Var{}, memories: map[*Memory]*Memory{}, blocks: map[*Block]*Block{},
	}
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
	p.Body = append(p.body, p.statements(k.Body)...)
	known, _ := k.forms.LoadOrStore(key, New(p.Kernel))
	return known.(*Kernel)
}

func (p *packer) param() *Var {
	p.Captured = append(p.Captured, &Var{Name: "packing", DType: kernel.Int64})
	return p.Captured[len(p.Captured)-1]
}

func (p *packer) put(value Expr) *Var {
	assign := Put("packed", value)
	p.body = append(p.body, assign)
	return assign.Var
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

func (p *packer) statements(body []Stmt) (copied []Stmt) {
	outer := p.body
	p.body = nil
	for _, s := range body {
		if s := p.statement(s); s != nil {
			p.body = append(p.body, s)
		}
	}
	copied, p.body = p.body, outer
	return copied
}

// statement adds to the body what must come before the copy that it returns.
func (p *packer) statement(s Stmt) Stmt {
	switch s := s.(type) {
	case *Assign:
		return &Assign{p.variable(s.Var), p.expression(s.Value)}
	case *Store:
		return &Store{p.element(s.Element), p.expression(s.Value), s.Atomic}
	case *Clear:
		return &Clear{p.memory(s.Memory)}
	case *If:
		return &If{p.expression(s.Cond), p.statements(s.Then), p.statements(s.Else)}
	case *Loop:
		return p.loop(s)
	case *Block:
		block := new(Block)
		p.blocks[s] = block
		block.Body = p.statements(s.Body)
		return block
	case *Break:
		return &Break{p.blocks[s.Block]}
	case *Check:
		return &Check{Holds: p.expression(s.Holds), Pos: s.Pos, Format: s.Format, Values: p.expressions(s.Values)}
	case *Barrier:
		return &Barrier{s.Pos}
	}
	return nil
}

// loop keeps a condition that reads an array in a variable, since it takes statements to compute.
func (p *packer) loop(s *Loop) *Loop {
	before := len(p.body)
	while := p.expression(s.While)
	if len(p.body) == before {
		return &Loop{while, p.statements(s.Body)}
	}
	goesOn := p.put(while)
	p.vars[goesOn] = goesOn
	return &Loop{goesOn, p.statements(append(slices.Clip(s.Body), &Assign{goesOn, s.While}))}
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

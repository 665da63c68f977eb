package devicetest

import (
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// The suite writes users' kernels in their IR, with this shorthand.

type (
	expr  = gokernel.Expr
	stmts = []gokernel.Stmt
)

const (
	league = gokernel.LeagueRank
	rank   = gokernel.Rank
	size   = gokernel.Size
)

var (
	number = gokernel.Int
	plus   = gokernel.Add.Of
	minus  = gokernel.Sub.Of
	times  = gokernel.Mul.Of
	over   = gokernel.Div.Of
	modulo = gokernel.Rem.Of
	equal  = gokernel.Eq.Of
	less   = gokernel.Lt.Of
)

func threadIndex() expr { return plus(times(league, size), rank) }

func variable(t kernel.DType) *gokernel.Var { return &gokernel.Var{Name: "v", DType: t} }

func global(t kernel.DType) *gokernel.Memory { return &gokernel.Memory{Name: "a", DType: t} }

func constant(v int, t kernel.DType) expr { return gokernel.Cast(number(v), t) }

// slice is the elements of one dtype in a memory.
type slice struct {
	*gokernel.Memory
	dtype kernel.DType
}

func newSlice(t kernel.DType) slice { return slice{global(t), t} }

func (s slice) element(i expr) gokernel.Element {
	return gokernel.Element{Memory: s.Memory, DType: s.dtype, Index: i, Slice: s.Name}
}

func (s slice) len() expr { return gokernel.Len{Array: s.Memory} }

func (s slice) at(i expr) expr { return &gokernel.Load{Element: s.element(i)} }

func (s slice) set(i, v expr) gokernel.Stmt {
	return &gokernel.Store{Element: s.element(i), Value: gokernel.Cast(v, s.dtype)}
}

func (s slice) add(i, v expr) gokernel.Stmt {
	return &gokernel.Store{Element: s.element(i), Value: gokernel.Cast(v, s.dtype), Atomic: true}
}

func (s slice) check(i expr) gokernel.Stmt { return require(gokernel.Below.Of(i, s.len()), i, s.len()) }

func require(holds expr, values ...expr) gokernel.Stmt {
	return &gokernel.Check{Holds: holds, Values: values}
}

// failIn is a check that fails in one thread.
func failIn(thread int) gokernel.Stmt {
	return require(gokernel.Ne.Of(threadIndex(), number(thread)), threadIndex())
}

func assign(v *gokernel.Var, value expr) gokernel.Stmt { return &gokernel.Assign{Var: v, Value: value} }

func when(cond expr, then ...gokernel.Stmt) *gokernel.If { return &gokernel.If{Cond: cond, Then: then} }

func either(cond expr, then, otherwise stmts) gokernel.Stmt {
	return &gokernel.If{Cond: cond, Then: then, Else: otherwise}
}

func while(cond expr, body ...gokernel.Stmt) gokernel.Stmt {
	return &gokernel.Loop{While: cond, Body: body}
}

// repeat runs a body with a counter from zero up to n.
func repeat(n expr, body func(i expr) stmts) gokernel.Stmt {
	i := variable(kernel.Int64)
	return &gokernel.Block{Body: stmts{assign(i, number(0)), while(less(i, n), append(body(i), assign(i, plus(i, number(1))))...)}}
}

// leavable gives a body a way to make statements that leave it.
func leavable(body func(leave func() gokernel.Stmt) stmts) gokernel.Stmt {
	b := new(gokernel.Block)
	b.Body = body(func() gokernel.Stmt { return &gokernel.Break{Block: b} })
	return b
}

func barrier() gokernel.Stmt { return new(gokernel.Barrier) }

func newKernel(kind gokernel.Kind, arrays []slice, captured []*gokernel.Var, body ...gokernel.Stmt) *gokernel.Kernel {
	k := gokernel.Kernel{Kind: kind, Name: "test", Captured: captured, Body: body}
	for _, s := range arrays {
		k.Args = append(k.Args, gokernel.Arg{Name: s.Name, Array: s.Memory})
	}
	return gokernel.New(k)
}

// collatz counts in steps how many take n, which is positive, to 1.
func collatz(n, steps *gokernel.Var) stmts {
	return stmts{
		assign(steps, number(0)),
		while(gokernel.Ne.Of(n, number(1)),
			either(equal(modulo(n, number(2)), number(0)),
				stmts{assign(n, over(n, number(2)))}, stmts{assign(n, plus(times(number(3), n), number(1)))}),
			assign(steps, plus(steps, number(1)))),
	}
}

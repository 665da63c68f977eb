package cudac

import (
	"fmt"
	"strings"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// term is an expression in C, whose type is held(its dtype).
type term struct {
	text     string
	compound bool // it needs parentheses beside an operator
}

func (t term) operand() string {
	if t.compound {
		return "(" + t.text + ")"
	}
	return t.text
}

func isNarrow(t kernel.DType) bool { return kernel.CUDAHeld(t) != t }

func held(t kernel.DType) string { return kernel.CUDAType(kernel.CUDAHeld(t)) }

// wrapped brings an int into the range of a narrow type.
func wrapped(t kernel.DType, x term) term {
	if !isNarrow(t) {
		return x
	}
	return term{text: fmt.Sprintf("go::narrow<%s>(%s)", kernel.CUDAType(t), x.text)}
}

var builtins = [...]string{
	gokernel.LeagueRank: "league_rank", gokernel.LeagueSize: "league_size", gokernel.Rank: "rank", gokernel.Size: "size",
	gokernel.ScratchBytes: "scratch_bytes",
}

func (w *writer) expression(e gokernel.Expr) term {
	switch e := e.(type) {
	case gokernel.Const:
		return constant(e.Value)
	case *gokernel.Var:
		if w.ranges.small(e) {
			return term{text: "go::wide(" + w.names.variables[e] + ")"}
		}
		return term{text: w.names.variables[e]}
	case gokernel.Builtin:
		return term{text: "thread." + builtins[e] + "()"}
	case gokernel.Len:
		return term{text: w.names.memories[e.Array] + ".len()"}
	case *gokernel.Apply:
		return wrapped(e.Type(), w.apply(e))
	case *gokernel.Convert:
		return wrapped(e.To, w.convert(e))
	}
	load := e.(*gokernel.Load)
	return wrapped(load.DType, term{text: kernel.CUDAFromStored(load.DType, w.element(&load.Element))})
}

func (w *writer) element(e *gokernel.Element) string {
	index := w.expression(e.Index).text
	if e.Memory.Space == gokernel.Scratch {
		return fmt.Sprintf("go::scratch<%s>(%s)", kernel.CUDAStored(e.DType), index)
	}
	return w.names.memories[e.Memory] + "[" + index + "]"
}

func (w *writer) apply(a *gokernel.Apply) term {
	pattern := spelling(a)
	compound := pattern[0] == '$' && !strings.HasPrefix(pattern, "$x.") || strings.ContainsAny(pattern[:1], "-~!")
	var pairs []string
	for i, arg := range a.Args {
		x := w.expression(arg)
		if compound || pattern[0] == '$' {
			x.text = x.operand()
		}
		pairs = append(pairs, "$"+"xyz"[i:i+1], x.text)
	}
	return term{strings.NewReplacer(pairs...).Replace(pattern), compound}
}

func (w *writer) convert(c *gokernel.Convert) term {
	if function, x := inFloat32(c); x != nil {
		return term{text: function + "(" + w.expression(x).text + ")"}
	}
	from, x := kernel.CUDAHeld(c.X.Type()), w.expression(c.X)
	if part := c.To.Component(); from.Kind() != kernel.KindComplex && part != c.To {
		return term{text: fmt.Sprintf("go::complex<%s>(%s, 0)", held(part), kernel.CUDACast(from, part, x.text))}
	}
	if from == kernel.CUDAHeld(c.To) {
		return x
	}
	return term{text: kernel.CUDACast(from, c.To, x.text)}
}

// inFloat32 finds float32(math.F(float64(x))) for a float32 x, where CUDA's float function gives the same bits sooner.
func inFloat32(c *gokernel.Convert) (function string, x gokernel.Expr) {
	call, ok := c.X.(*gokernel.Apply)
	if !ok || c.To != kernel.Float32 {
		return "", nil
	}
	wide, ok := call.Args[0].(*gokernel.Convert)
	if function = float32Functions[call.Op.Name]; function == "" || !ok || wide.X.Type() != kernel.Float32 {
		return "", nil
	}
	return function, wide.X
}

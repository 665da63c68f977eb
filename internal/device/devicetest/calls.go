package devicetest

import (
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

func newFunction(args, captured []*gokernel.Var, result *gokernel.Var, body ...gokernel.Stmt) *gokernel.Kernel {
	k := gokernel.Kernel{Kind: gokernel.Map, Name: "test", Captured: captured, Result: result, Body: body}
	for _, v := range args {
		k.Args = append(k.Args, gokernel.Arg{Name: v.Name, Var: v})
	}
	return gokernel.New(k)
}

// invoke is the reference for a Call node at one point.
func (s *simulation) invoke(call kernel.Invocation) kernel.Scalar {
	k := call.Function.(*gokernel.Kernel).Over(0)
	in := &replay.Input{
		Launch:  gokernel.Launch{Kernel: k, Grid: each(1), Lens: []int{1}},
		Buffers: [][]byte{make([]byte, call.Function.ResultType().Size())}, Arrays: []replay.Array{{}},
	}
	for _, arg := range call.Args {
		in.Scalars = append(in.Scalars, s.values[arg])
	}
	fault, err := replay.Run(s.rig.Context(), in)
	if s.rig.must(err); fault != nil {
		s.rig.Fatalf("a function fails at %v", in.Scalars)
	}
	return kernel.ScalarAt(in.Buffers[0], call.Function.ResultType(), 0)
}

// stepsOf returns func(x int32, unused bool) int32, which adds a captured number to the steps of Collatz from x.
// Those never end for 0, so a device must not call it on the zeros with which it pads a vector.
func stepsOf() *gokernel.Kernel {
	x, offset, result := variable(kernel.Int32), variable(kernel.Int32), variable(kernel.Int32)
	n, steps := variable(kernel.Int64), variable(kernel.Int64)
	return newFunction([]*gokernel.Var{x, variable(kernel.Bool)}, []*gokernel.Var{offset}, result, slices.Concat(
		stmts{assign(n, gokernel.Cast(x, kernel.Int64)), require(less(number(0), n), n)}, collatz(n, steps),
		stmts{assign(result, plus(gokernel.Cast(steps, kernel.Int32), offset))})...)
}

// picker returns func(i, a, b, c int32) bool, which says whether element i%3 of a local [a, b, c] is odd.
func picker() *gokernel.Kernel {
	args := []*gokernel.Var{variable(kernel.Int32), variable(kernel.Int32), variable(kernel.Int32), variable(kernel.Int32)}
	own, odd := slice{&gokernel.Memory{Name: "own", Space: gokernel.Local, DType: kernel.Int32, Len: 3}, kernel.Int32}, variable(kernel.Bool)
	picked := own.at(modulo(gokernel.Cast(args[0], kernel.Int64), number(3)))
	return newFunction(args, nil, odd, own.set(number(0), args[1]), own.set(number(1), args[2]), own.set(number(2), args[3]),
		assign(odd, gokernel.Ne.Of(modulo(picked, constant(2, kernel.Int32)), constant(0, kernel.Int32))))
}

func testCalls(r *rig) {
	const t = kernel.Int32
	steps, isOdd, scalars := stepsOf(), picker(), []kernel.Scalar{kernel.Boolean(true), kernel.Int(5).Cast(t)}
	// Each program loads x and calls steps on it, with the scalars as its other argument and its captured number.
	program := func(end func(b *kernel.Builder, x, steps, offset kernel.Ref) *kernel.Program) *kernel.Program {
		var b kernel.Builder
		x, unused, offset := b.Load(t), b.Param(kernel.Bool), b.Param(t)
		return end(&b, x, b.Call(steps, x, unused, offset), offset)
	}
	alone := program(func(b *kernel.Builder, _, steps, _ kernel.Ref) *kernel.Program { return b.Store(steps) })
	fused := program(func(b *kernel.Builder, x, steps, offset kernel.Ref) *kernel.Program {
		square := apply(b, kernel.Mul, x, x)
		odd := b.Call(isOdd, steps, apply(b, kernel.Add, square, steps), offset, square)
		return b.Store(apply(b, kernel.Where, odd, apply(b, kernel.Neg, steps), square))
	})
	sum := program(func(b *kernel.Builder, _, steps, _ kernel.Ref) *kernel.Program {
		return b.Reduce(steps, kernel.Sum, kernel.Int64, false)
	})
	scatter := program(func(b *kernel.Builder, _, steps, _ kernel.Ref) *kernel.Program { return b.Scatter(steps, b.Position()) })
	mark := program(func(b *kernel.Builder, x, steps, offset kernel.Ref) *kernel.Program {
		return b.Store(b.Call(isOdd, x, steps, offset, x))
	})
	for _, n := range []int{1, 37, 2600} {
		x, out, total := r.whole(t, 2*n, 1, 60), r.whole(t, 2*n, 0, 0), r.whole(kernel.Int64, 1, 0, 0)
		backwards := out.access(0, 0)
		backwards.Pitch, backwards.Limit = 1, n
		trial := func(name string, p *kernel.Program, reduced int, operands ...device.Access) *trial {
			t := r.newTrial(fmt.Sprint(name, " of ", n), p, device.Box{Shape: []int{n}, Reduced: reduced, Operands: operands})
			t.launch.Scalars = scalars
			return t
		}
		r.check(
			trial("a call", alone, 0, out.access(1, 1), x.access(0, 1)),
			trial("a strided call", alone, 0, out.access(0, 2), x.access(2*n-1, -2)),
			trial("a call of a broadcast", alone, 0, out.access(0, 1), x.access(1, 0)),
			trial("fused calls", fused, 0, out.access(0, 1), x.access(1, 1)),
			trial("a sum of calls", sum, 1, total.access(0, 0), x.access(0, 1)),
			trial("a scatter of calls", scatter, 0, backwards, x.access(0, 1), device.Access{Offset: n - 1, Strides: []int{-1}}),
			trial("a call in place", alone, 0, x.access(0, 1), x.access(0, 1)),
		)
		r.checkMark(device.Mark{Program: mark, Scalars: scalars, Inputs: []device.Access{x.access(0, 1)}}, n)
	}
}

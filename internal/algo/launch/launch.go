package launch

import (
	"errors"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
)

// Run is For or Teams. An argument is an *engine.Array or a Go number.
func Run(kind gokernel.Kind, grid gokernel.Grid, f any, args []any) error {
	if err := checkGrid(kind, grid); err != nil {
		return err
	}
	fn, err := translated(kind, f)
	if err != nil {
		return err
	}
	arrays, scalars, err := fn.bind(args)
	if err != nil {
		return err
	}
	l := &launch{Hooks: fn.Hooks, Launch: gokernel.Launch{Kernel: fn.kernel, Grid: grid, Scalars: scalars}}
	for _, a := range arrays {
		l.Lens = append(l.Lens, a.Size())
	}
	return l.do(kind.String(), func(op *engine.Op) error { return l.ready(op, arrays) }, l.run)
}

// launch is one call of a kernel.
type launch struct {
	Hooks
	gokernel.Launch
	bundles
	name string // of the public call
}

// do runs the stages of a launch as one operation, unless a debugger comes between them. It tells the interpreter of a fault.
func (l *launch) do(name string, ready, run func(op *engine.Op) error) error {
	l.name = name
	if l.Before != nil {
		if err := engine.Do(name, ready); err != nil {
			return err
		} else if l.Grid.League > 0 {
			l.Before(&Saved{Launch: l.Launch, bundles: l.bundles})
		}
	}
	var failed *Saved
	err := engine.Do(name, func(op *engine.Op) error {
		err := ready(op)
		if err == nil {
			err = run(op)
		}
		if fault, ok := errors.AsType[*gokernel.Error](err); ok && l.Failed != nil {
			failed = l.save(op, fault)
		}
		return err
	})
	if failed != nil {
		l.Failed(failed)
	}
	return err
}

// ready refuses the arrays that may not be written, and computes them all.
func (l *launch) ready(op *engine.Op, arrays []*engine.Array) (err error) {
	for i, a := range arrays {
		if !l.Kernel.Uses[i].Changes() {
			continue
		}
		if err := a.Writable(); err != nil {
			return err
		}
		if a.Footprint().Part != 0 {
			op.WillWrite(a)
		}
	}
	if l.bundles, err = bundle(l.Kernel, arrays); err != nil {
		return err
	}
	return op.Settle(arrays...)
}

// run checks the launch if that is asked for, plans it, and carries it out.
func (l *launch) run(op *engine.Op) error {
	if l.Grid.League == 0 {
		return nil
	}
	if l.Check {
		input, err := fetch(op, l.Launch, l.bundles)
		if err == nil {
			err = replay.Check(l.Context, input)
		}
		if err != nil {
			return err
		}
	}
	p := planner{launch: &l.Launch, members: l.members, devices: op.NumDevices()}
	for _, a := range l.arrays {
		p.layouts = append(p.layouts, layoutOf(a))
	}
	s := p.recall()
	err := l.carryOut(op, s)
	if engine.IsFull(err) && s.byRuns != nil { // whose windows may be smaller
		return l.carryOut(op, s.byRuns)
	}
	return err
}

// carryOut runs a schedule as one step. If a device is full, it tries again without keeping copies.
func (l *launch) carryOut(op *engine.Op, s *schedule) error {
	proven := !slices.ContainsFunc(s.workloads, func(load workload) bool { return l.needsVerdict(op, s, load.device, load.teams) })
	attempt := func(keep bool) error {
		return op.Step(func(step *engine.Step) error {
			return (&execution{launch: l, schedule: s, op: op, step: step, proven: proven}).build(keep)
		})
	}
	if err := attempt(true); !engine.IsFull(err) {
		return err
	}
	return attempt(false)
}

package interp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/call"
	"github.com/xrepl-go/xrepl/internal/cost"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
	"github.com/xrepl-go/xrepl/interp/internal/undo"
)

// An explanation is what a statement has done in a rehearsal.
type explanation struct {
	*result
	plan    display.Plan
	clock   *cost.Clock
	ending  error // nil if the statement ran to its end
	needs   []display.Need
	effects []string // on arrays
	unkept  []string // the variables that were too large to be put back
}

// explainStatement is %explain. It runs the statement as %time does, but in a rehearsal.
func (s *Session) explainStatement(c command) error {
	if err := c.needsCode(); err != nil {
		return err
	}
	if inner, ok := s.magicIn(c.code()); ok {
		return fmt.Errorf("%%explain takes Go, not %s", inner.name)
	}
	if err := s.awaitTasks(); err != nil {
		return s.userError(err)
	}
	if !s.idleWithin(lingerTime) {
		return errBusy
	}
	x, err := s.explanationOf(c.code())
	if err != nil {
		return asPlaced(err)
	}
	note, failure := x.verdict()
	if failure == nil || len(x.traffic.Journal) > 0 {
		x.print(note)
	}
	if x.unkept != nil {
		s.print(s.style().Wrap(fmt.Sprintf("any write to the elements of %s stays: only %s of a variable's Go values are put back",
			strings.Join(x.unkept, ", "), display.Bytes(undo.MaxBytes))))
	}
	return asPlaced(failure)
}

func (s *Session) explanationOf(source syntax.Cell) (*explanation, error) {
	cell, err := s.link(source, check.Mode{})
	if err != nil {
		return nil, err
	}
	defer cell.release()
	defer cell.Discard()
	s.warn(cell.Warnings(true))
	x := &explanation{result: &result{Session: s, source: source, cell: cell.Cell}}
	err = s.rehearse(func(r *engine.Rehearsal, unkept []string) {
		x.unkept = unkept
		x.follow(r, cell)
	})
	if errors.Is(x.ending, ErrInterrupted) {
		return nil, x.ending
	}
	return x, err
}

// follow runs the cell, and notes what it does.
func (x *explanation) follow(r *engine.Rehearsal, cell *linked) {
	status := x.status
	x.status = true
	x.before, x.status = x.survey(), status
	x.clock = cost.NewClock(engine.Topology())
	meter := engine.StartWatch(&exchange.Detail{Spill: x.add})
	x.ending = x.untilCut(r, func() error {
		err := x.runUnits(cell)
		if err == nil {
			err = cmp.Or(x.awaitTasks(), x.library.Tasks().Report())
		}
		if err != nil {
			return err
		}
		return x.interruptibly(func() error {
			x.noteErrors()
			return x.complete(meter)
		})
	})
	x.traffic = meter.Stop()
	x.add(x.traffic.Journal)
	for _, need := range r.Needs() {
		x.needs = append(x.needs, display.Need(need))
	}
	if x.ending == nil {
		x.noteEffects()
	} else if _, cut := errors.AsType[*engine.Cut](x.ending); cut {
		x.effects = nil // an error among the results is the rehearsal's own, and a real run would not give it
	}
	x.ending = x.userError(x.ending)
}

func (x *explanation) add(part []exchange.Entry) {
	x.clock.Run(part)
	x.plan.Add(part)
}

// complete computes what the cell has left Pending, in the order in which a cell does.
func (x *explanation) complete(meter *engine.Meter) error {
	if err := x.compute(); err != nil {
		return err
	}
	for _, variable := range x.cell.Values { // which compute leaves alone if they are not shown
		if array := arrayIn(x.linker.Value(variable)); array != nil {
			if err := array.Eval(); err != nil {
				return x.failure(variable, err)
			}
		}
	}
	return engine.Do("Eval", meter.Complete)
}

// noteErrors tells of the errors among the cell's results, without which a Load or a Run that fails would seem to need no work.
func (x *explanation) noteErrors() {
	for _, variable := range x.cell.Values {
		if err, ok := x.linker.Value(variable).Interface().(error); ok {
			x.effects = append(x.effects, x.style().Wrap("would give the error: "+call.Text(err)))
		}
	}
}

// noteEffects describes the arrays that the cell gives, names or writes, and the states that it changes.
func (x *explanation) noteEffects() {
	var listed []*engine.Array
	list := func(label string, array *engine.Array) {
		shot := stateOf(array)
		listed, x.effects = append(listed, array), append(x.effects, display.Headline(label, shot, x.style()))
	}
	shown, _ := x.compare()
	for _, named := range shown {
		if x.isNew(named) {
			list("would make "+named.variable.Name(), named.array)
		} else {
			list("would write "+named.variable.Name(), named.array)
		}
	}
	for _, variable := range x.cell.Values {
		array := arrayIn(x.linker.Value(variable))
		same := func(other *engine.Array) bool { return other == array || x.writes() && other.SameBase(array) }
		if array != nil && !slices.ContainsFunc(listed, same) {
			list("would give", array)
		}
	}
	for _, named := range x.arrays(x.cell.Names()) {
		if !x.isNew(named) && !slices.ContainsFunc(listed, named.array.SameBase) {
			after := stateOf(named.array)
			x.effects = append(x.effects, display.Changes("would change "+named.variable.Name(), x.before[named.variable].shot, after, x.style()))
		}
	}
}

// verdict returns why the plan is not the whole of it, or else the error with which the statement would fail.
func (x *explanation) verdict() (note string, failure error) {
	cut, wasCut := errors.AsType[*engine.Cut](x.ending)
	switch {
	case x.ending == nil:
		return "", nil
	case wasCut:
		return "the plan ends at " + cut.Name + ": " + whyCut(cut), nil
	case engine.IsFull(x.ending):
		return "it would not fit: " + x.ending.Error(), nil
	case asksToExit(x.ending):
		return "the plan ends with " + x.ending.Error(), nil
	case errors.Is(x.ending, errOutlived):
		return "the plan may lack work: " + x.ending.Error(), nil
	}
	return "the plan ends where the statement would fail", x.ending
}

func whyCut(cut *engine.Cut) string {
	unknown, ok := errors.AsType[*engine.Unknown](cut.Err)
	switch {
	case !ok:
		return cut.Err.Error()
	case unknown.Bound != "":
		return unknown.Reason + "; " + unknown.Bound
	case unknown == engine.ErrNoValues:
		return "it reads values, and the data decides the rest"
	}
	return unknown.Reason
}

func (x *explanation) print(note string) {
	s, names := x.style(), deviceNames()
	var lines []string
	if work := x.plan.Table(names, s); work != "" || note == "" {
		lines = append(lines, s.Wrap(x.totals(note == "")), work)
	}
	if needs := display.Needs(x.needs, names, s); needs != "" && !engine.IsFull(x.ending) {
		lines = append(lines, "would need memory:", needs)
	}
	for _, line := range slices.Concat(lines, x.effects, []string{s.Wrap(note)}) {
		x.Session.print(line)
	}
}

func (x *explanation) totals(whole bool) string {
	t := x.traffic
	var moves []string
	if t.Moved > 0 {
		moves = append(moves, display.Bytes(t.Moved)+" in "+display.Counted(t.Between, "transfer"))
	}
	if t.HostMoved > 0 {
		moves = append(moves, display.Bytes(t.HostMoved)+" to or from the host")
	}
	if t.Overhead > 0 {
		moves = append(moves, display.Bytes(t.Overhead)+" of indices and counts")
	}
	text := fmt.Sprintf("would move %s; %s; modelled %s on %s", cmp.Or(strings.Join(moves, ", "), "nothing"),
		display.Counted(t.Kernels, "kernel"), duration(x.clock.Total()), engine.Topology().Name)
	if !whole {
		return "so far: " + text
	}
	return text
}

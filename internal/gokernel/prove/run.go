package prove

import "github.com/xrepl-go/xrepl/internal/gokernel"

// analysis is one run through a kernel.
type analysis struct {
	launch     *gokernel.Launch
	outline    *outline
	team, rank form
	record     func(index form, t touch) // takes the place of cover, if it is set

	symbols []symbol
	origins map[origin]symbolID

	// The present path.
	known  *knowledge
	values []form // by slot; lost before they are assigned
	turns  []turn // of the loops around it

	findings
	strides map[*step][]int64 // how the variables of a loop moved when it last ran

	work       int
	conditions int // how many more the present assumption may look into
}

// findings only grow, so a copy serves to take back what was found under a wrong guess.
type findings struct {
	unsafe  bool
	touches []touch
	exits   []exit // of the blocks that have not ended
}

// exit is a way out of a block.
type exit struct {
	block *step
	way
}

// maxWork is the budget, in steps and pivots, each of which takes a fraction of a microsecond.
const maxWork = 50_000

func (a *analysis) hasty() bool { return a.work > maxWork }

// run follows the present path through a body, and bounds the statements that a thread runs there.
func (a *analysis) run(body []*step) (statements float64) {
	for _, s := range body {
		if a.known == nil {
			break
		}
		a.work++
		switch statements += s.statements; s.kind {
		case assign:
			a.values[s.slot] = a.evaluate(s.expr)
		case include:
			a.include(s)
		case access:
			a.touch(s)
		case check:
			a.check(a.evaluate(s.expr))
		case branch:
			statements += a.branch(s)
		case block:
			statements += a.block(s)
		case leave:
			a.exits = append(a.exits, exit{s.target, a.leave(s.target.changed)})
		case loop:
			statements += a.loop(s)
		}
	}
	return statements
}

// include stores to a local memory, whose one value stands for any of its elements.
func (a *analysis) include(s *step) {
	t, all := a.outline.types[s.slot], &a.values[s.slot]
	if value := a.evaluate(s.expr); value != *all {
		*all = a.value(symbol{values: a.boundsAs(*all, t).hull(a.boundsAs(value, t)), irregular: a.irregular(all) || a.irregular(&value)})
	}
}

func (a *analysis) check(holds form) {
	if holds != yes && a.given(holds, false) != nil {
		a.noteTurns()
		a.unsafe, a.known = true, a.given(holds, true)
	}
}

func (a *analysis) branch(s *step) float64 {
	condition := a.evaluate(s.expr)
	switch condition {
	case yes:
		return a.run(s.body)
	case no:
		return a.run(s.otherwise)
	}
	first, before := a.nextSymbol(), a.save(s.changed)
	then, otherwise := a.given(condition, true), a.given(condition, false)
	a.known = then
	statements := a.run(s.body)
	ways := []way{a.leave(s.changed), {}}
	a.known = otherwise
	a.restore(s.changed, before)
	statements = max(statements, a.run(s.otherwise))
	ways[1] = a.leave(s.changed)
	a.merge(ways, s.changed, first)
	return statements
}

func (a *analysis) block(s *step) float64 {
	first, earlier := a.nextSymbol(), len(a.exits)
	statements := a.run(s.body)
	if len(a.exits) == earlier {
		return statements
	}
	ways, outer := []way{a.leave(s.changed)}, a.exits[:earlier]
	for _, e := range a.exits[earlier:] {
		if e.block == s {
			ways = append(ways, e.way)
		} else {
			outer = append(outer, e)
		}
	}
	a.exits = outer
	a.merge(ways, s.changed, first)
	return statements
}

package judge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/backstage"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/tasks"
	"github.com/xrepl-go/xrepl/interp"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// Seed draws the inputs that a student sees. The judge goes on to the next ones, up to LastSeed.
const (
	Seed     = 1
	LastSeed = 3
)

// TypedIn ends the fault of an answer whose values are right only for the inputs that the student sees.
const TypedIn = "Compute the answer from the inputs: typed-in numbers do not carry over"

// A stage is how far an answer gets.
type stage int

const (
	running stage = iota
	values
	placement
	traffic
	checks
	passed
)

// A finding is the first stage at which an answer fails.
type finding struct {
	stage stage
	fault string
}

// An outcome is what some cells made, and what that cost.
type outcome struct {
	items        []item
	stats        xp.Stats
	tasks, chain int
	code         string
}

// court decides one case.
type court struct {
	Case
	dry      bool // its devices hold no values
	session  backstage.Session
	standard map[int64]*outcome // the solution's, by seed
}

func (c Case) judges(criterion string) bool { return !slices.Contains(c.Ignored, criterion) }
func (c *court) checksRaces() bool          { return c.judges("races") && !c.dry }

// decide installs the case's devices, and hears its answers in turn until one passes.
func decide(given Case) (v Verdict, err error) {
	if err := given.Install(); err != nil {
		return v, err
	}
	c := &court{Case: given, dry: Dry(), standard: map[int64]*outcome{}}
	c.session = backstage.Of(interp.NewSession(interp.Options{Check: c.checksRaces()}))
	best := finding{stage: -1}
	for i := 0; i < len(c.Answers) && best.stage != passed; i++ {
		found, err := c.hear(c.Answers[i])
		if err != nil {
			return v, err
		}
		if found.stage > best.stage {
			best, v = found, Verdict{Answer: i, Fault: found.fault}
		}
	}
	return v, nil
}

// hear returns the earliest stage at which an answer fails for any seed.
func (c *court) hear(answer []backstage.Cell) (finding, error) {
	worst := finding{stage: passed}
	last := int64(LastSeed)
	if c.dry { // no seed makes a difference there
		last = Seed
	}
	for seed := int64(Seed); seed <= last && worst.stage > values; seed++ {
		found, err := c.try(answer, seed)
		if err != nil {
			return worst, err
		}
		if found.stage >= worst.stage {
			continue
		}
		if worst = found; seed != Seed {
			worst.fault = "it fits the inputs that you see, but on fresh ones " + found.fault
			if found.stage != placement && found.stage != traffic {
				worst.fault += ". " + TypedIn
			}
		}
	}
	return worst, nil
}

// try returns the first stage at which an answer fails for one seed.
func (c *court) try(answer []backstage.Cell, seed int64) (finding, error) {
	want, err := c.standardFor(seed)
	if err == nil {
		err = c.prepare(seed)
	}
	if err != nil {
		return finding{}, err
	}
	got, err := c.perform(answer)
	if _, inKernel := errors.AsType[*gokernel.Error](err); inKernel && c.checksRaces() {
		return finding{running, "under %check on it fails: " + err.Error()}, nil
	} else if err != nil {
		return finding{running, "it fails when it is run again: " + err.Error()}, nil
	}
	if fault := compare(got.items, want.items, item.valueFault); fault != "" {
		return finding{values, fault}, nil
	}
	but := ""
	if c.judges("values") && !c.dry {
		but = "right values, but "
	}
	if fault := compare(got.items, want.items, item.placeFault); fault != "" && c.judges("placement") {
		return finding{placement, but + fault}, nil
	}
	if fault := trafficFault(got.stats, want.stats); fault != "" && c.judges("traffic") {
		return finding{traffic, but + fault}, nil
	}
	if fault := c.check(got, want); fault != "" {
		return finding{checks, fault}, nil
	}
	return finding{stage: passed}, nil
}

func (c *court) standardFor(seed int64) (*outcome, error) {
	if c.standard[seed] != nil {
		return c.standard[seed], nil
	}
	if err := c.prepare(seed); err != nil {
		return nil, err
	}
	var cells []backstage.Cell
	for i, text := range c.Solution {
		cells = append(cells, backstage.Cell{Number: i + 1, Text: text})
	}
	want, err := c.perform(cells)
	if err != nil {
		return nil, fmt.Errorf("the lesson's own solution fails: %w", err)
	}
	c.standard[seed] = want
	return want, nil
}

// prepare leaves nothing but the inputs, on new devices.
func (c *court) prepare(seed int64) error {
	if err := cmp.Or(c.session.Reset(), c.Install()); err != nil {
		return err
	}
	xp.Seed(seed)
	for _, cell := range slices.Concat([]string{"%status off", "%lazy off"}, c.Given) {
		if err := c.session.Run("given", cell); err != nil {
			return fmt.Errorf("the lesson cannot make its inputs: %w", err)
		}
	}
	return nil
}

// perform runs cells, and describes what the judged names then hold.
func (c *court) perform(cells []backstage.Cell) (o *outcome, err error) {
	o = new(outcome)
	earlier := c.session.Tasks()
	failure := xp.Try(func() {
		o.stats = xp.Measure(func() {
			for i := 0; i < len(cells) && err == nil; i++ {
				o.code += strings.TrimSpace(cells[i].Text) + "\n"
				err = c.session.Replay(cells[i])
			}
		})
		for i := 0; i < len(c.Names) && err == nil; i++ {
			// Only through a variable can a constant or a function be had.
			err = c.session.Run("answer", "var judged_ any = "+c.Names[i])
			if err == nil {
				o.items = c.describe(o.items, c.Names[i], c.session.Variable("judged_").Elem())
			}
		}
	})
	o.countTasks(c.session.Tasks(), earlier)
	return o, cmp.Or(err, failure)
}

// countTasks leaves out those that were in an earlier history.
func (o *outcome) countTasks(history, earlier []tasks.Record) {
	depths := map[int]int{}
	for _, task := range history {
		if len(earlier) == 0 || task.Serial > earlier[len(earlier)-1].Serial {
			depths[task.Serial] = 1
			for _, before := range task.After {
				depths[task.Serial] = max(depths[task.Serial], depths[before.Serial]+1)
			}
			o.tasks, o.chain = o.tasks+1, max(o.chain, depths[task.Serial])
		}
	}
}

package lessons

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/xrepl-go/xrepl/internal/backstage"
	"github.com/xrepl-go/xrepl/internal/lessons/judge"
	xp "github.com/xrepl-go/xrepl/xarray"
)

func (t *tutor) inExercise(run func() error) func(string) error {
	return func(string) error {
		if t.page.kind != exercise {
			return errors.New("this page is no exercise")
		}
		return run()
	}
}

// give makes the inputs, which are the same each time.
func (t *tutor) give() error {
	xp.Seed(judge.Seed)
	defer t.noteGiven(len(t.cells), t.page)
	for _, part := range t.page.given.parts {
		if !t.inNotebook() {
			t.say(part.text + fenced(part.code))
		}
		if part.code != "" {
			if err := t.session.Run("given", part.code); err != nil {
				return t.lesson.errorAt(part.line, "%v", err)
			}
		}
	}
	switch {
	case t.inNotebook():
	case t.solved:
		t.remark("You have solved this one. Answer again, or go on with %next.")
	default:
		t.remark(fmt.Sprintf("Your answer is %s, in as many cells as you like. There are %%hint, %%solution and %%skip; %%page shows the task again.", and(t.page.rules.Names)))
	}
	return nil
}

func (t *tutor) hint() error {
	hints := t.page.hints
	i := t.hinted % len(hints)
	t.hinted++
	if t.say(fmt.Sprintf("**Hint %d of %d**\n\n%s", i+1, len(hints), hints[i].markdown())); i == len(hints)-1 {
		t.remark("That is the last hint. %solution shows an answer.")
	}
	return nil
}

func (t *tutor) showSolution() error {
	t.say(t.page.solution.markdown())
	t.remark("Run it yourself to see what it does.")
	return nil
}

// respondInExercise follows an input, whose cells start at from.
func (t *tutor) respondInExercise(input string, from int, err error) error {
	if err != nil {
		why := t.page.explain(err.Error())
		if why != "" && !t.inNotebook() {
			return fmt.Errorf("%w\n\n%s", err, render(why, t.session.Style()))
		}
		t.say(why) // a notebook's errors are plain text
		return err
	}
	if plain(input) == "%reset" {
		return t.give()
	}
	from = max(from, t.given)
	if len(t.touched(t.page.rules.Names, from)) > 0 && t.missing() == nil {
		return t.assess()
	}
	lost := slices.DeleteFunc(t.inputs(), func(name string) bool {
		overwritten := slices.ContainsFunc(t.cells[from:], func(cell backstage.Cell) bool {
			return slices.Contains(cell.Sets, name) && !slices.Contains(cell.Reads, name) // w = w * 2 may be a step of the answer
		})
		return !overwritten || slices.Contains(t.page.rules.Names, name)
	})
	if len(lost) > 0 {
		t.remark(fmt.Sprintf("That has replaced the exercise's %s. %%retry brings the inputs back.", and(lost)))
	}
	return nil
}

// missing returns the names of the answer that the exercise has not given, and the student has not set since.
func (t *tutor) missing() (names []string) {
	for _, name := range t.page.rules.Names {
		if len(t.touched([]string{name}, t.start)) == 0 {
			names = append(names, name)
		}
	}
	return names
}

// A verdict is on the answer so far.
type verdict struct {
	fault        string   // empty if it is right
	ran, omitted []string // "In[3]"; the names depend on both
}

func (t *tutor) verdict() (verdict, error) {
	rules := t.page.rules
	if names := t.missing(); names != nil {
		return verdict{fault: "the task asks for " + and(names) + ", which you have not set"}, nil
	}
	if len(t.touched(rules.Names, t.given)) == 0 {
		return verdict{fault: "nothing has changed " + and(rules.Names)}, nil
	}
	answers := t.answers(rules.Names)
	v, err := judge.Ask(t.session.Context(), judge.Case{Machine: t.lesson.machine, Exercise: rules, Answers: answers})
	ran := labels(answers[v.Answer])
	return verdict{v.Fault, ran, slices.DeleteFunc(labels(answers[0]), func(label string) bool { return slices.Contains(ran, label) })}, err
}

func labels(cells []backstage.Cell) (labels []string) {
	for _, cell := range cells {
		labels = append(labels, fmt.Sprintf("In[%d]", cell.Number))
	}
	return slices.Compact(labels)
}

// basis says which cells were judged, unless that goes without saying.
func (v verdict) basis() string {
	switch {
	case len(v.omitted) > 0:
		return fmt.Sprintf("The judge ran %s without %s, so your own arrays may differ. ", and(v.ran), and(v.omitted))
	case len(v.ran) > 1 && v.fault != "":
		return "The judge ran " + and(v.ran) + ". "
	}
	return ""
}

func (t *tutor) assess() error {
	notice := time.AfterFunc(2*time.Second, func() { t.session.Print("The judge is running your answer again; Ctrl-C stops that.") })
	v, err := t.verdict()
	if notice.Stop(); err != nil {
		return err
	}
	if t.seen = len(t.cells); v.fault != "" {
		t.announce("Not yet:", v.fault)
		t.say(t.page.explain(v.fault))
		t.remark(v.basis() + t.advice(v))
		return nil
	}
	t.solved = true
	t.announce("Right:", "that solves it")
	if t.say(t.page.solution.text()); !t.inNotebook() {
		t.progress.solve(t.lesson, t.page)
	}
	t.remark(v.basis() + "%solution shows the lesson's own answer" + t.atPrompt(", and %next goes on") + ".")
	return nil
}

func (t *tutor) advice(v verdict) string {
	changed := t.touched(t.inputs(), t.given)
	switch {
	case v.ran == nil:
		return "There is a %hint" + t.atPrompt(", and %skip goes on without an answer") + "."
	case len(changed) > 0:
		return fmt.Sprintf("Go on, or start anew with %%retry, which restores %s. There is a %%hint, too.", and(changed))
	}
	return "Try again, or ask for a %hint."
}

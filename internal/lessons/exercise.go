package lessons

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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
		if why := t.page.explain(err.Error()); why != "" {
			return fmt.Errorf("%w\n\n%s", err, render(why, t.session.Style()))
		}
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
		overwritten := slices.ContainsFunc(t.cells[from:], func(cell backstage.Cell) bool { return slices.Contains(cell.Sets, name) })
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

// verdict returns what is wrong with the answer so far, or "", and the cells that were taken for it.
func (t *tutor) verdict() (fault string, cells []backstage.Cell, err error) {
	rules := t.page.rules
	if names := t.missing(); names != nil {
		return "the task asks for " + and(names) + ", which you have not set", nil, nil
	}
	if len(t.touched(rules.Names, t.given)) == 0 {
		return "nothing has changed " + and(rules.Names), nil, nil
	}
	answers := t.answers(rules.Names)
	v, err := judge.Ask(t.session.Context(), judge.Case{Machine: t.lesson.machine, Exercise: rules, Answers: answers})
	return v.Fault, answers[v.Answer], err
}

func (t *tutor) assess() error {
	t.seen = len(t.cells)
	notice := time.AfterFunc(2*time.Second, func() { t.session.Print("The judge is running your answer again; Ctrl-C stops that.") })
	fault, cells, err := t.verdict()
	if notice.Stop(); err != nil {
		return err
	}
	if fault == "" {
		t.solved = true
		t.announce("Right:", "that solves it")
		if t.say(t.page.solution.text()); !t.inNotebook() {
			t.progress.solve(t.lesson, t.page)
			t.remark("%next goes on; %solution shows the lesson's own answer.")
		}
		return nil
	}
	t.announce("Not yet:", fault)
	t.say(t.page.explain(fault))
	t.remark(t.advice(cells))
	return nil
}

// advice says which cells were judged, unless that was the last alone, and how to go on.
func (t *tutor) advice(cells []backstage.Cell) string {
	var numbers []string
	for _, cell := range cells {
		numbers = append(numbers, fmt.Sprintf("In[%d]", cell.Number))
	}
	advice := "Try again, or ask for a %hint."
	if changed := t.touched(t.inputs(), t.given); len(changed) > 0 {
		advice = fmt.Sprintf("Go on, or start anew with %%retry, which restores %s. There is a %%hint, too.", and(changed))
	}
	if numbers = slices.Compact(numbers); len(numbers) > 1 || len(cells) > 0 && cells[0].Number != t.session.Count()-1 {
		advice = "The judge ran " + and(numbers) + ". " + advice
	}
	if cells == nil && !t.inNotebook() {
		advice += " %skip goes on without an answer."
	}
	return advice
}

// and returns "a, b and c".
func and(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/backstage"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/lessons/judge"
	"github.com/xrepl-go/xrepl/interp"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// A tutor takes one session through lessons.
type tutor struct {
	session  backstage.Session
	course   *Course
	progress *progress // nil in a notebook, which has the text and keeps the student's place itself
	lesson   *lesson
	page     *page
	visit
	work
	seen    int  // how many cells of work have had a response
	coached bool // whether the student has been told how examples work
}

// A visit is the state of the open page.
type visit struct {
	part   int    // of its body: the first whose code has not run
	guess  string // for a prediction
	hinted int    // how many hints have been shown
	solved bool
	nudged bool // whether the student has been reminded of the waiting example
}

// Teach lists the lessons unless one was named, and starts that one where the student stopped.
func (c *Course) Teach(session *interp.Session) error {
	t := &tutor{session: backstage.Of(session), course: c}
	t.attach()
	t.progress = openProgress(c.folder, t.session.Warn)
	next := c.chosen
	if next == nil {
		next = t.progress.next(c.lessons)
		t.session.Print(t.progress.list(c.lessons, next, t.session.Style()))
		t.remark("To open any of them, add its number or name to the command.")
	}
	if next == nil {
		t.say("You have been through them all.")
		return &interp.ExitError{}
	}
	// A page would push the list off the screen.
	if c.chosen == nil && len(c.lessons) > 1 && !t.session.AwaitKey(fmt.Sprint("lesson ", slices.Index(c.lessons, next)+1)) {
		return &interp.ExitError{}
	}
	return t.resume(next)
}

func (t *tutor) attach() {
	t.session.Watch(func(cell backstage.Cell) { t.cells = append(t.cells, cell) }, t.respond)
	alone := func(run func() error) func(string) error { return func(string) error { return run() } }
	t.session.AddMagics(
		backstage.Magic{Name: "%next", Summary: "go on with the lesson; an exercise is judged first", Run: alone(t.next)},
		backstage.Magic{Name: "%skip", Summary: "go to the lesson's next page without an answer", Run: alone(func() error { return t.turn(1) })},
		backstage.Magic{Name: "%back", Summary: "go to the page before", Run: alone(func() error { return t.turn(-1) })},
		backstage.Magic{Name: "%page", Usage: "[N]", Summary: "show this page or task again, or go to page N", Run: t.goToPage},
		backstage.Magic{Name: "%guess", Usage: "ANSWER", Summary: "answer a prediction", Run: t.takeGuess},
		backstage.Magic{Name: "%hint", Summary: "show the exercise's next hint", Run: t.inExercise(t.hint)},
		backstage.Magic{Name: "%solution", Summary: "show the exercise's solution", Run: t.inExercise(t.showSolution)},
		backstage.Magic{Name: "%retry", Summary: "get the exercise's inputs back, and answer anew", Run: t.inExercise(t.give)},
	)
}

func (t *tutor) inNotebook() bool { return t.progress == nil }

// open forgets all names, since their devices go.
func (t *tutor) open(l *lesson) error {
	if t.lesson != nil || t.inNotebook() {
		if err := t.session.Reset(); err != nil {
			return err
		}
	}
	if err := l.machine.Install(); err != nil {
		return l.errorAt(1, "%v", err)
	}
	t.lesson, t.page, t.visit, t.work, t.seen = l, l.pages[0], visit{}, work{}, 0
	return nil
}

func (t *tutor) resume(l *lesson) error {
	if err := t.open(l); err != nil {
		return err
	}
	p := t.progress.place(l)
	t.session.Print("\n" + t.session.Style().Strong(wrap(printable(fmt.Sprintf("Lesson %d: %s", slices.Index(t.course.lessons, l)+1, l.title)), maxWidth)))
	if p == l.pages[0] {
		t.say(l.intro)
	} else {
		t.remark("This is where you stopped. %page 1 goes to the start.")
	}
	return t.enter(p)
}

func (t *tutor) number() int { return slices.Index(t.lesson.pages, t.page) + 1 }

// enter starts a page.
func (t *tutor) enter(p *page) error {
	if p != t.page {
		t.hinted = 0
	}
	t.page, t.visit, t.seen = p, visit{hinted: t.hinted}, len(t.cells)
	model, err := t.lesson.machine.Model()
	if err != nil {
		return err
	}
	if err := cmp.Or(engine.SetTopology(model), t.session.Run("page", "%lazy off\n%check off")); err != nil {
		return err
	}
	xp.Seed(judge.Seed)
	if !t.inNotebook() {
		t.progress.visit(t.lesson, p)
		t.solved = t.progress.hasSolved(t.lesson, p)
		t.heading()
	}
	switch {
	case p.kind == exercise:
		if !t.inNotebook() {
			t.say(p.body.markdown())
		}
		return t.give()
	case t.inNotebook():
		return nil
	}
	return t.read()
}

func (t *tutor) turn(by int) error {
	to := t.number() + by
	switch {
	case t.inNotebook():
		t.remark("In a notebook, go on with any cell that you like.")
		return nil
	case to < 1:
		return errors.New("this is the lesson's first page")
	case to <= len(t.lesson.pages):
		return t.enter(t.lesson.pages[to-1])
	}
	t.progress.finish(t.lesson)
	t.say(fmt.Sprintf("**That was the lesson's last page:** %s.", t.progress.score(t.lesson)))
	if i := slices.Index(t.course.lessons, t.lesson) + 1; i < len(t.course.lessons) {
		t.remark("The next lesson starts without the names of this one. Ctrl-D leaves, and keeps your place.")
		return t.resume(t.course.lessons[i])
	}
	t.remark("No lesson follows. The prompt is yours; Ctrl-D leaves.")
	return nil
}

func (t *tutor) goToPage(operand string) error {
	if operand == "" && t.page.kind == exercise {
		t.heading()
		t.say(t.page.body.markdown() + "\n\n" + t.page.given.markdown())
		return nil
	}
	n, err := strconv.Atoi(cmp.Or(operand, strconv.Itoa(t.number())))
	if err != nil || n < 1 || n > len(t.lesson.pages) {
		return fmt.Errorf("%%page takes a number from 1 to %d, but got %q", len(t.lesson.pages), operand)
	}
	return t.enter(t.lesson.pages[n-1])
}

func (t *tutor) next() error {
	switch {
	case t.page.kind == exercise && !t.solved:
		if err := t.assess(); err != nil || !t.solved {
			return err
		}
	case t.awaitsGuess():
		t.remark("Guess first, with %guess and your answer: a wrong guess costs nothing. %skip leaves the question out.")
		return nil
	case t.example() != "":
		return t.runExample()
	}
	return t.turn(1)
}

// respond follows each input. It shows an error itself if it has something to say after it.
func (t *tutor) respond(input string, err error) error {
	from := t.seen
	t.seen = len(t.cells)
	_, exits := errors.AsType[*interp.ExitError](err)
	typed, afterExample := strings.CutPrefix(plain(input), plain(t.example()))
	switch typed = strings.TrimSpace(typed); {
	case exits || errors.Is(err, interp.ErrInterrupted):
		return err
	case t.page.kind == exercise:
		return t.respondInExercise(input, from, err)
	case t.example() == "":
	case afterExample && err != nil && strings.HasPrefix(typed, "%"): // a magic, typed while the example was waiting
		return t.session.Run("magic", typed)
	case afterExample && typed == "" && !t.awaitsGuess():
		if err != nil {
			t.session.Warn(t.session.Style().Alarm(err.Error())) // examples may fail on purpose
		}
		return t.passExample()
	case err == nil && from < t.seen && !t.nudged:
		if t.nudged = true; t.awaitsGuess() {
			t.remark("To answer the question, type %guess and your answer.")
		} else {
			t.remark("%next runs the page's own example, and goes on.")
		}
	}
	return err
}

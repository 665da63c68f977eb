package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/xrepl-go/xrepl/internal/backstage"
	"github.com/xrepl-go/xrepl/internal/lessons/judge"
	"github.com/xrepl-go/xrepl/interp"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// Verify runs everything in the lessons, writes a line for each, and returns all their faults. Meanwhile the
// process works in an empty folder.
func (c *Course) Verify(out io.Writer) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "xrepl-verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := os.Chdir(folder); err != nil {
		return err
	}
	var faults []error
	for _, l := range c.selection() {
		before, counts := len(faults), map[pageKind]int{}
		for _, p := range l.pages {
			faults = append(faults, verifyPage(l, p)...)
			counts[p.kind]++
		}
		outcome := "ok"
		if len(faults) > before {
			outcome = "FAIL"
		}
		fmt.Fprintf(out, "%-4s  %s: pages %d, predictions %d, exercises %d\n", outcome, l.name, len(l.pages), counts[prediction], counts[exercise])
	}
	return errors.Join(append(faults, os.Chdir(here))...)
}

// An examinee is a student who types what a lesson says, on one page of a notebook.
type examinee struct {
	*tutor
	interrupt func()
	mu        sync.Mutex // a cell's goroutines may print
	printed   strings.Builder
}

func (e *examinee) Write(text []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.printed.Write(text)
}

// sit runs a test on a page in a new session.
func sit(l *lesson, p *page, test func(*examinee) error) error {
	e := new(examinee)
	session := interp.NewSession(interp.Options{Stdout: e, Stderr: e, Width: func() int { return maxWidth }})
	e.tutor, e.interrupt = &tutor{session: backstage.Of(session)}, session.Interrupt
	e.session.Watch(func(cell backstage.Cell) { e.cells = append(e.cells, cell) }, nil)
	if err := e.open(l); err != nil {
		return err
	}
	if err := e.enter(p); err != nil {
		return err
	}
	return cmp.Or(test(e), e.session.Reset())
}

// run returns what a cell prints, with its error.
func (e *examinee) run(cell string) (printed string, err error) {
	defer time.AfterFunc(judge.Patience, e.interrupt).Stop()
	if err = e.session.Execute(cell); errors.Is(err, interp.ErrInterrupted) {
		err = errors.New("it was still running after a minute")
	}
	if err != nil {
		fmt.Fprintln(e, err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.printed.Reset()
	return strings.TrimSpace(e.printed.String()), err
}

func verifyPage(l *lesson, p *page) (faults []error) {
	tests := []func(*examinee) error{(*examinee).runExamples}
	if p.kind == exercise {
		tests = []func(*examinee) error{(*examinee).solve, (*examinee).checkInputsVary}
		for _, wrong := range p.wrongs {
			tests = append(tests, func(e *examinee) error { return e.blunder(wrong) })
		}
		if p.wrongs == nil {
			faults = append(faults, l.errorAt(p.body.line, `the exercise has no wrong answer; add a typical one under "### Wrong"`))
		}
	}
	for _, test := range tests {
		if err := sit(l, p, test); err != nil && !slices.ContainsFunc(faults, func(other error) bool { return other.Error() == err.Error() }) {
			faults = append(faults, err)
		}
	}
	return faults
}

// statusLines are the changes of state and the traffic, which follow what a cell prints.
var statusLines = regexp.MustCompile(`(\n(moved .*|.* → .*))+$`)

func isTableRow(line string) bool { return strings.HasPrefix(line, "  ") }

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func (e *examinee) runExamples() error {
	for i, part := range e.page.body.parts[:len(e.page.body.parts)-1] {
		printed, err := e.runPart(part)
		if err != nil {
			return err
		}
		last, own := lastLine(printed), lastLine(statusLines.ReplaceAllString(printed, ""))
		if answer := e.page.answer; e.page.asksAbout(i) && !says(last, answer.quote) && (!says(own, answer.quote) || isTableRow(own)) {
			return e.lesson.errorAt(answer.line, "the answer is %q, but the example's last line is %q", answer.quote, last)
		}
	}
	return nil
}

// runPart runs a cell, which may fail only if its output shows that.
func (e *examinee) runPart(p part) (printed string, _ error) {
	printed, err := e.run(p.code)
	if err != nil && !slices.ContainsFunc(strings.Split(p.output, "\n"), func(line string) bool {
		return says(err.Error(), line) && strings.ContainsFunc(line, unicode.IsLetter)
	}) {
		return "", e.lesson.errorAt(p.line, "the code fails: %v", err)
	}
	if line := firstMissing(printed, p.output); line != "" {
		return "", e.lesson.errorAt(p.line, "the output block has %q, but the code prints:\n%s", line, hang("    ", "    ", printed))
	}
	return printed, nil
}

func (e *examinee) solve() error {
	solution := e.page.solution
	for _, part := range solution.parts[:len(solution.parts)-1] {
		if _, err := e.runPart(part); err != nil {
			return err
		}
	}
	switch v, err := e.verdict(); {
	case err != nil:
		return e.lesson.errorAt(solution.line, "%v", err)
	case v.fault != "":
		return e.lesson.errorAt(solution.line, "the solution does not pass: %s", v.fault)
	}
	return nil
}

// blunder types a wrong answer, which must get its quote and its text.
func (e *examinee) blunder(wrong *section) error {
	var response string
	for _, cell := range wrong.cells() {
		if _, err := e.run(cell); err != nil {
			response = err.Error()
			break
		}
	}
	if response == "" {
		v, err := e.verdict()
		if response = v.fault; err != nil {
			return e.lesson.errorAt(e.page.solution.line, "%v", err)
		}
	}
	switch {
	case response == "":
		return e.lesson.errorAt(wrong.line, `the wrong answer passes; let "### Check" catch it`)
	case !says(response, wrong.quote):
		return e.lesson.errorAt(wrong.line, "the wrong answer should get %q, but gets: %s", wrong.quote, response)
	case wrong.text() != "" && e.page.explain(response) != wrong.text():
		return e.lesson.errorAt(wrong.line, "the wrong answer gets the text of an earlier one; quote more of that one's verdict, since this one's is: %s", response)
	}
	return nil
}

// checkInputsVary makes sure that other seeds give other inputs, so that a typed-in answer cannot pass.
func (e *examinee) checkInputsVary() error {
	if judge.Dry() || slices.Contains(e.page.rules.Ignored, "values") {
		return nil
	}
	drawn, hasArray := map[string]bool{}, false
	for seed := int64(judge.Seed); seed <= judge.LastSeed; seed++ {
		xp.Seed(seed)
		for _, cell := range e.page.rules.Given {
			if _, err := e.run(cell); err != nil {
				return e.lesson.errorAt(e.page.given.line, "%v", err)
			}
		}
		var values strings.Builder
		for _, name := range e.inputs() {
			if value := e.session.Variable(name); value.IsValid() && value.Kind() != reflect.Func {
				_, isArray := value.Interface().(*xp.Array)
				hasArray = hasArray || isArray
				fmt.Fprintln(&values, value.Interface())
			}
		}
		drawn[values.String()] = true
	}
	if hasArray && len(drawn) == 1 {
		return e.lesson.errorAt(e.page.given.line, "the inputs are the same for every seed, so a typed-in answer would pass; draw them with xp.Rand or xp.RandInt")
	}
	return nil
}

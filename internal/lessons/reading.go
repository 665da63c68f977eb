package lessons

import (
	"errors"
	"fmt"
	"strings"
)

// example returns the code that the page has stopped at, if any.
func (t *tutor) example() string {
	if t.page.kind == exercise || t.inNotebook() {
		return ""
	}
	return t.page.body.parts[t.part].code
}

func (t *tutor) awaitsGuess() bool {
	return t.example() != "" && t.guess == "" && t.page.asksAbout(t.part)
}

// read shows the page up to its next example.
func (t *tutor) read() error {
	t.say(t.page.body.parts[t.part].text)
	switch {
	case t.example() == "":
		t.remark("Try what you like. %next turns the page.")
	case t.awaitsGuess():
		t.say(fenced(t.example()))
		t.remark("Predict it before it runs: %guess and your answer.")
		t.session.Propose("%guess ")
	default:
		return t.offerExample()
	}
	return nil
}

func (t *tutor) offerExample() error {
	if t.nudged = false; !t.session.Propose(printable(t.example())) {
		return t.runExample()
	}
	if !t.coached {
		t.coached = true
		t.remark("Enter runs the example at the prompt. You can edit it first, or clear it with Ctrl-C. %help lists the commands, and Ctrl-D leaves.")
	}
	return nil
}

// runExample types it for the student, so respond takes it from there.
func (t *tutor) runExample() error {
	style, prompt := t.session.Style(), fmt.Sprintf("In [%d]:", t.session.Count())
	t.session.Print("\n" + hang(style.Prompt(prompt)+" ", fmt.Sprintf("%*s ", len(prompt), "...:"), style.Code(printable(t.example()))))
	return t.session.Execute(t.example())
}

func (t *tutor) passExample() error {
	if t.page.asksAbout(t.part) {
		t.reveal()
	}
	t.part++
	return t.read()
}

func (t *tutor) takeGuess(guess string) error {
	switch {
	case strings.HasPrefix(guess, "%"): // typed after the %guess that was waiting at the prompt
		return t.session.Run("%guess", guess)
	case t.page.kind != prediction:
		return errors.New("this page asks for no prediction")
	case guess == "":
		t.remark("Write your answer after %guess, on the same line.")
		if t.awaitsGuess() {
			t.session.Propose("%guess ")
		}
		return nil
	case t.inNotebook():
		t.guess = guess
		t.reveal()
		return nil
	case t.example() == "" || !t.page.asksAbout(t.part):
		return errors.New("no question is open; %next goes on, and %page starts this page again")
	}
	t.guess = guess
	t.remark("Now try it.")
	return t.offerExample()
}

func (t *tutor) reveal() {
	answer := t.page.answer
	if guesses(t.guess, answer.quote) {
		t.announce("Right:", answer.quote)
	} else {
		t.announce("Not quite:", fmt.Sprintf("you guessed %s, and it is %s", t.guess, answer.quote))
	}
	t.say(answer.markdown())
}

package lessons

import (
	"fmt"
	"strings"

	"github.com/xrepl-go/xrepl/internal/display"
)

// say shows Markdown, after an empty line.
func (t *tutor) say(markdown string) {
	switch text := render(markdown, t.session.Style()); {
	case text == "":
	case t.inNotebook():
		t.session.Show(text, renderHTML(markdown))
	default:
		t.session.Print("\n" + text)
	}
}

// remark says what to type next.
func (t *tutor) remark(text string) {
	style := t.session.Style()
	t.session.Print("\n" + style.Faint(wrap(text, widthOf(style))))
}

// announce shows a verdict, which is no Markdown.
func (t *tutor) announce(word, text string) {
	style := t.session.Style()
	if !strings.ContainsAny(text[len(text)-1:], ".?!") {
		text += "."
	}
	t.session.Print("\n" + wrap(style.Strong(word)+" "+printable(text), widthOf(style)))
}

func (t *tutor) heading() {
	style := t.session.Style()
	title := printable(fmt.Sprintf("── %d/%d  %s ", t.number(), len(t.lesson.pages), t.page.title))
	t.session.Print("\n" + style.Strong(title+strings.Repeat("─", max(0, widthOf(style)-display.Columns(title)))))
}

// atPrompt returns words that mean nothing in a notebook.
func (t *tutor) atPrompt(words string) string {
	if t.inNotebook() {
		return ""
	}
	return words
}

// and returns "a, b and c".
func and(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

package lessons

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
)

// parse reads l.source.
func (l *lesson) parse() error {
	if !utf8.ValidString(l.source) || strings.ContainsRune(l.source, 0) {
		return l.errorAt(1, "this is not UTF-8 text; save the lesson in that encoding")
	}
	markdown, err := l.parseFrontMatter(strings.ReplaceAll(strings.TrimPrefix(l.source, "\ufeff"), "\r\n", "\n"))
	if err != nil {
		return err
	}
	blocks := blocksOf(markdown)
	if err := l.checkFences(blocks); err != nil {
		return err
	}
	switch titles := under(blocks, 1); {
	case len(titles) == 1 || slices.ContainsFunc(titles[0], func(b block) bool { return b.kind != ast.KindHTMLBlock }):
		return l.errorAt(append(titles[0], block{line: 1})[0].line, `a lesson starts with its title, as in "# Halos"`)
	case len(titles) > 2:
		return l.errorAt(titles[2][0].line, `a lesson has one title; start a page with "## "`)
	default:
		blocks = titles[1]
	}
	groups := under(blocks[1:], 2)
	if len(groups) == 1 {
		return l.errorAt(blocks[0].line, `the lesson has no page; start one with "## " and a title`)
	}
	l.title, l.intro = blocks[0].content, sourceOf(groups[0])
	for _, group := range groups[1:] {
		p, err := l.parsePage(group[0], group[1:])
		if err != nil {
			return err
		}
		if p.title == "" || slices.ContainsFunc(l.pages, func(other *page) bool { return other.title == p.title }) {
			return l.errorAt(p.body.line, "give this page a title of its own: progress is kept by titles")
		}
		l.pages = append(l.pages, p)
	}
	return nil
}

// labelOf returns the part of a heading before any colon, in lower case.
func labelOf(heading block) string {
	label, _, _ := strings.Cut(heading.content, ":")
	return strings.ToLower(strings.TrimRight(label, " 0123456789"))
}

var (
	pageKinds = map[string]pageKind{"predict": prediction, "exercise": exercise}
	partsOf   = map[pageKind][]string{prediction: {"answer"}, exercise: {"given", "check", "hint", "solution", "wrong"}}
)

func (l *lesson) parsePage(heading block, blocks []block) (_ *page, err error) {
	p := &page{kind: pageKinds[labelOf(heading)], title: heading.content}
	groups, found := under(blocks, 3), map[string][]*section{}
	for _, group := range groups[1:] {
		label, known := labelOf(group[0]), partsOf[p.kind]
		switch {
		case p.kind == reading && (label == "answer" || label == "solution"):
			return nil, l.errorAt(heading.line, `a page with the part %q must be called "Predict: TITLE" or "Exercise: TITLE"`, group[0].content)
		case p.kind == reading:
			groups[0] = append(groups[0], group...)
			continue
		case !slices.Contains(known, label):
			return nil, l.errorAt(group[0].line, "unknown part %q; this page can have: %s", group[0].content, strings.Join(known, ", "))
		case found[label] != nil && label != "hint" && label != "wrong":
			return nil, l.errorAt(group[0].line, "a page has one %q; join the two", label)
		}
		s, err := l.parseSection(group[0].line, group[1:], label == "answer" || label == "wrong")
		if err != nil {
			return nil, err
		}
		found[label] = append(found[label], &s)
	}
	if p.body, err = l.parseSection(heading.line, groups[0], false); err != nil {
		return nil, err
	}
	one := func(label string) *section { return append(found[label], &section{line: heading.line})[0] }
	p.answer, p.given, p.check, p.solution, p.hints, p.wrongs = one("answer"), one("given"), one("check"), one("solution"), found["hint"], found["wrong"]
	switch {
	case p.kind == prediction && p.body.cells() == nil:
		err = l.errorAt(heading.line, "a prediction needs a go block to ask about")
	case p.kind == prediction && p.answer.quote == "":
		err = l.errorAt(p.answer.line, `a prediction needs "### Answer", and under it the answer in a quote, as in "> 12 B"`)
	case p.kind == exercise:
		err = l.parseRules(p)
	}
	return p, err
}

var quoteMarks = regexp.MustCompile(`(?m)^\s*>`)

func (l *lesson) parseSection(line int, blocks []block, quoted bool) (section, error) {
	s := section{line: line, parts: []part{{}}}
	for _, b := range blocks {
		last := len(s.parts) - 1
		switch {
		case b.language == "go" && b.content != "":
			s.parts[last].code, s.parts[last].line = b.content, b.line
			s.parts = append(s.parts, part{})
		case b.language == "output":
			if last == 0 || s.parts[last-1].output != "" {
				return s, l.errorAt(b.line, "an output block must follow a go block of its own; mark other text as text")
			}
			s.parts[last-1].output = b.content
		case b.kind == ast.KindBlockquote && quoted && s.quote == "":
			s.quote = strings.Join(strings.Fields(strings.ReplaceAll(quoteMarks.ReplaceAllString(b.source, ""), "`", "")), " ")
		default:
			s.parts[last].text += b.source
		}
	}
	return s, nil
}

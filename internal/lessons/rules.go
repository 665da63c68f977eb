package lessons

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/lessons/judge"
)

var setting = regexp.MustCompile(`^\s*[-*+]\s+(\w+)\s*:(.*)`)

// parseRules sets p.rules from the parts of an exercise, and refuses one that lacks a part.
func (l *lesson) parseRules(p *page) error {
	p.rules = judge.Exercise{Given: p.given.cells(), Solution: p.solution.cells(), Checks: p.check.cells()}
	for line := range strings.Lines(p.check.text()) {
		found := setting.FindStringSubmatch(line)
		if found == nil {
			continue
		}
		key := strings.ToLower(found[1])
		for _, word := range strings.FieldsFunc(found[2], func(r rune) bool { return strings.ContainsRune(", \t`", r) }) {
			switch lower := strings.ToLower(word); {
			case key == "answer" && token.IsIdentifier(word) && !slices.Contains([]string{"got", "want", "fail"}, word):
				p.rules.Names = append(p.rules.Names, word)
			case key == "answer":
				return l.errorAt(p.check.line, "%q cannot be an answer; list names of Go, but not got, want or fail", word)
			case key == "ignore" && slices.Contains(judge.Criteria, lower):
				p.rules.Ignored = append(p.rules.Ignored, lower)
			case key == "ignore":
				return l.errorAt(p.check.line, "cannot ignore %q; choose among %s", word, strings.Join(judge.Criteria, ", "))
			default:
				return l.errorAt(p.check.line, "unknown setting %q; there are answer and ignore", found[1])
			}
		}
	}
	return l.checkParts(p)
}

func (l *lesson) checkParts(p *page) error {
	lacks := func(s *section, lacking bool, what string) error {
		if lacking {
			return l.errorAt(s.line, "the exercise needs %s", what)
		}
		return nil
	}
	err := cmp.Or(
		lacks(p.check, p.rules.Names == nil, `"### Check", and under it the names to judge, as in "- answer: b"`),
		lacks(p.solution, p.rules.Solution == nil, `"### Solution", with a go block`),
		lacks(&p.body, p.hints == nil, `a "### Hint"`))
	for _, wrong := range p.wrongs {
		err = cmp.Or(err, lacks(wrong, wrong.cells() == nil || wrong.quote == "", `a go block under each "### Wrong", and a quote from its verdict, as in "> 768 B moved"`))
	}
	return err
}

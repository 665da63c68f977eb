package lessons

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/xrepl-go/xrepl/internal/display"
)

func (p *progress) score(l *lesson) string {
	solved, all := 0, 0
	for _, at := range l.pages {
		if at.kind == exercise {
			if all++; p.hasSolved(l, at) {
				solved++
			}
		}
	}
	return fmt.Sprintf("%d of %d solved", solved, all)
}

// list returns a table of the lessons, which points at one.
func (p *progress) list(lessons []*lesson, current *lesson, style display.Style) string {
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for i, l := range lessons {
		pointer, state := " ", ""
		if l == current {
			pointer = ">"
		}
		if m, begun := p.Lessons[l.name]; m.Finished {
			state = "done, " + p.score(l)
		} else if begun {
			state = fmt.Sprintf("page %d, %s", slices.Index(l.pages, p.place(l))+1, p.score(l))
		}
		fmt.Fprintf(w, "%s %2d\t%s\t%s\t%s\n", pointer, i+1, l.name, l.title, state)
	}
	_ = w.Flush() // a strings.Builder does not fail
	return style.Wrap(printable(trailingSpace.ReplaceAllString(table.String(), "\n")))
}

var trailingSpace = regexp.MustCompile(` +\n`)

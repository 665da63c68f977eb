package editor

import (
	"regexp"
	"strings"

	"github.com/xrepl-go/xrepl/internal/display"
)

// outdented matches a line, up to the cursor, that has just turned out to belong one level further left.
var outdented = regexp.MustCompile(`^[ \t]*(?:[)\]}]|case |default:)$`)

func indentation(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// nesting is what is open at the end of some code.
type nesting struct {
	verbatim bool     // a raw string or a comment, whose space is the user's
	brackets []string // for each, the indentation of the line that began its statement
}

func nestingAfter(code string) nesting {
	var n nesting
	base, seen := indentation(code), 0
	code += "\n"
	for _, t := range display.Tokens(code) {
		if i := strings.LastIndexByte(code[seen:t.Start], '\n'); i >= 0 {
			base = indentation(code[seen+i+1:])
		}
		seen, n.verbatim = t.End, t.End == len(code)
		if last := len(n.brackets) - 1; t.Kind == display.Closing && last >= 0 {
			base, n.brackets = n.brackets[last], n.brackets[:last]
		} else if t.Kind == display.Opening {
			n.brackets = append(n.brackets, base)
		}
	}
	return n
}

// openLine breaks the line at the cursor, and indents the new one as gofmt would.
func openLine(t text) text {
	n := nestingAfter(t.before)
	if n.verbatim {
		return text{t.before + "\n", t.after}
	}
	t = text{strings.TrimRight(t.before, " \t") + "\n", strings.TrimLeft(t.after, " \t")}
	if len(n.brackets) > 0 {
		t.before += n.brackets[len(n.brackets)-1]
		if strings.IndexAny(t.after, ")]}") != 0 {
			t.before += "\t"
		}
	}
	return t
}

// outdent lines a closing bracket or a case, just typed, up with the line that opened its block.
func outdent(t text) text {
	start := lineStart(t)
	line := t.before[start:]
	if !outdented.MatchString(line) {
		return t
	}
	if n := nestingAfter(t.before[:start]); !n.verbatim && len(n.brackets) > 0 {
		t.before = t.before[:start] + n.brackets[len(n.brackets)-1] + strings.TrimLeft(line, " \t")
	}
	return t
}

package lessons

import (
	"regexp"
	"slices"
	"strings"
)

var cellNumber = regexp.MustCompile(`\b(In|Out) ?\[\d+\]`)

// plain drops what does not count when texts are compared: backticks, the numbers of cells, and the amount of space.
func plain(text string) string {
	return strings.Join(strings.Fields(cellNumber.ReplaceAllString(strings.ReplaceAll(text, "`", ""), "$1[]")), " ")
}

// says reports whether a text has a quote, in which ... stands for anything. It is never part of a longer word
// or number, so that "112 B" does not say "12 B".
func says(text, quote string) bool {
	pieces := strings.Split(plain(quote), "...")
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(strings.TrimSpace(piece))
	}
	pattern := strings.Join(pieces, ".*")
	if regexp.MustCompile(`^\w`).MatchString(pattern) {
		pattern = `(^|[^\w.-]|\D[.-])` + pattern
	}
	if regexp.MustCompile(`\w$`).MatchString(pattern) {
		pattern += `($|[^\w.]|\.$|\.\D)`
	}
	return regexp.MustCompile(pattern).MatchString(plain(text))
}

// firstMissing returns the first of the shown lines that the printed ones do not have in turn, or "".
func firstMissing(printed, shown string) string {
	lines := strings.Split(printed, "\n")
	for line := range strings.Lines(shown) {
		if line = strings.TrimSpace(line); line == "" || line == "..." {
			continue
		}
		at := slices.IndexFunc(lines, func(printed string) bool { return says(printed, line) })
		if at < 0 {
			return line
		}
		lines = lines[at+1:]
	}
	return ""
}

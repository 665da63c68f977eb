package display

import "strings"

// Wrap breaks the lines of a text without colours that are too wide, between words. A line with columns goes on
// under its last one, and a list breaks after its commas.
func (s Style) Wrap(text string) string {
	var lines []string
	for l := range strings.SplitSeq(text, "\n") {
		hang := 0
		if at := strings.LastIndex(l, gutter); at >= 0 {
			hang = Columns(l[:at]) + len(gutter)
		}
		if hang > s.Width/2 {
			hang = len(indent) + len(gutter)
		}
		for !s.fits(Columns(l)) {
			at := s.breakIn(l, hang)
			if at < 0 {
				break
			}
			lines = append(lines, strings.TrimRight(l[:at], " "))
			l = strings.Repeat(" ", hang) + strings.TrimLeft(l[at:], " ")
		}
		lines = append(lines, l)
	}
	return strings.Join(lines, "\n")
}

// breakIn returns the space at which to break a line, or -1 if that would gain nothing.
func (s Style) breakIn(l string, hang int) int {
	head := ruler.Truncate(l, s.Width+1, "")
	at := strings.LastIndexByte(head, ' ')
	if comma := strings.LastIndex(head, ", "); hang > len(indent+gutter) && strings.Count(l, ", ") > 1 && comma >= s.Width*2/3 {
		at = comma + 1
	}
	if at < 0 || Columns(l[:at]) <= hang {
		return -1
	}
	return at
}

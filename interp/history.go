package interp

import (
	"fmt"
	"strconv"
	"strings"
)

// An input is a cell as it was typed.
type input struct {
	number int
	text   string
}

func (s *Session) showHistory(c command) error {
	earlier := s.history
	if n := len(earlier); n > 0 && earlier[n-1].number == s.count && !s.unnumbered {
		earlier = earlier[:n-1]
	}
	if c.text != "" {
		n, err := strconv.Atoi(c.text)
		if err != nil || n < 1 {
			return fmt.Errorf("%%history takes a number of cells, but got %q", c.text)
		}
		earlier = earlier[max(len(earlier)-n, 0):]
	}
	var text strings.Builder
	width := len(strconv.Itoa(s.count))
	for _, cell := range earlier {
		lines := strings.ReplaceAll(strings.TrimSpace(cell.text), "\n", "\n"+strings.Repeat(" ", width+2))
		fmt.Fprintf(&text, "%*d  %s\n", width, cell.number, lines)
	}
	s.print(text.String())
	return nil
}

package interp

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/xrepl-go/xrepl/internal/display"
)

func (s *Session) print(text string) {
	if text != "" {
		fmt.Fprintln(s.library.Stdout(), strings.TrimSuffix(text, "\n"))
	}
}

// printColumns prints rows whose columns are separated by tabs.
func (s *Session) printColumns(rows []string) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, strings.Join(rows, "\n"))
	_ = w.Flush() // a strings.Builder does not fail
	s.print(s.style().Wrap(text.String()))
}

func (s *Session) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(s.library.Stderr(), warning)
	}
}

func (s *Session) style() display.Style {
	style := display.Style{Color: s.options.Color, Decimals: s.decimals}
	if s.options.Width != nil {
		style.Width = s.options.Width()
	}
	return style
}

package terminal

import (
	"strings"

	"github.com/xrepl-go/xrepl/interp"
)

// lineSource gives the next line without its end, and is told whether that line continues a cell.
type lineSource func(continued bool) (string, error)

// readCell skips blank lines, and then joins lines until their Go is complete. With an error it returns
// the lines that it had.
func readCell(next lineSource) (string, error) {
	var cell strings.Builder
	var lines interp.Lines
	for {
		continued := cell.Len() > 0
		line, err := next(continued)
		if err != nil {
			return cell.String(), err
		}
		if continued {
			cell.WriteByte('\n')
		} else if strings.TrimSpace(line) == "" {
			continue
		}
		if cell.WriteString(line); !lines.Add(line) {
			return cell.String(), nil
		}
	}
}

package terminal

import (
	"fmt"
	"strings"

	"github.com/xrepl-go/xrepl/internal/bytesize"
	"github.com/xrepl-go/xrepl/interp"
)

// maxReadBytes is how much of one cell is read. A session refuses less and goes on, but here the end of the
// cell is unknown, and its rest must not run as cells of its own.
const maxReadBytes = 16 << 20

var errTooLong = fmt.Errorf("a line or a cell is longer than the limit of %s", bytesize.Format(maxReadBytes))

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
		if cell.WriteString(line); cell.Len() > maxReadBytes {
			return "", errTooLong
		}
		if !lines.Add(line) {
			return cell.String(), nil
		}
	}
}

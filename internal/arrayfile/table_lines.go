package arrayfile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/xrepl-go/xrepl/internal/bytesize"
)

const (
	maxLineBytes = 64 << 20
	maxColumns   = 2_000_000 // so that the longest row that a save writes fits a line
	readBytes    = 256 << 10
)

// line is a line of a table without its comment.
type line struct {
	number int // from 1, as in an editor
	text   string
}

func (l line) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", l.number, fmt.Errorf(format, args...))
}

// isEmptyCell reports whether l is how pandas and Python write a row whose only cell is empty.
func (l line) isEmptyCell() bool { return l.text == `""` }

// lineReader gives the lines of a table that are neither blank nor comments.
type lineReader struct {
	scanner *bufio.Scanner
	count   int
	err     error
}

func newLineReader(file io.Reader) *lineReader {
	scanner := bufio.NewScanner(transform.NewReader(bufio.NewReaderSize(file, readBytes), unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(make([]byte, readBytes), maxLineBytes+1) // the split looks one byte past a line's end
	scanner.Split(splitAtAnyLineEnd())
	return &lineReader{scanner: scanner}
}

// next returns false at the end of the file, and when it has set err.
func (r *lineReader) next() (line, bool) {
	// After a failed read the scanner still gives what it has, which may be half a row.
	for r.err == nil && r.scanner.Scan() && r.scanner.Err() == nil {
		r.count++
		l := line{r.count, withoutComment(r.scanner.Text())}
		if strings.IndexByte(l.text, 0) >= 0 {
			r.err = l.errorf("it has a NUL byte, so the file is not text; save it as CSV in UTF-8")
		} else if trimmed(l.text) != "" {
			return l, true
		}
	}
	if err := r.scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		r.err = line{number: r.count + 1}.errorf("it is longer than the limit of %s", bytesize.Format(maxLineBytes))
	} else if err != nil {
		r.err = err
	}
	return line{}, false
}

// splitAtAnyLineEnd ends a line at LF, CR LF or CR. It resumes its search when a long line needs more data.
func splitAtAnyLineEnd() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (advance int, token []byte, err error) {
		end := searched + indexLineEnd(data[searched:])
		switch {
		case len(data) == 0:
			return 0, nil, nil
		case !atEOF && end+1 >= len(data): // a CR may yet get its LF
			searched = end
			return 0, nil, nil
		case bytes.HasPrefix(data[end:], []byte("\r\n")):
			advance = 1
		}
		searched = 0
		return min(advance+end+1, len(data)), data[:end], nil
	}
}

// indexLineEnd returns the index of the first CR or LF, or else the length. It searches short windows,
// since a file may have only one of the two.
func indexLineEnd(data []byte) (start int) {
	for window := range slices.Chunk(data, 512) {
		before, _, lf := bytes.Cut(window, []byte{'\n'})
		if cr := bytes.IndexByte(before, '\r'); cr >= 0 {
			return start + cr
		}
		if start += len(before); lf {
			break
		}
	}
	return start
}

// failedCell matches what a spreadsheet writes for a value that it lacks, such as #N/A, #N/D, #DIV/0! and #####.
// At the start of a row, that must not pass for a comment.
var failedCell = regexp.MustCompile(`^(#(\p{Lu}/\p{Lu}|NV|NA|YOK|HIÁNYZIK|[\p{Lu}/0¡¿]+[!?])($|[,;|\s])|###+[,;|\t]\s*[-+]?\d)`)

// remark matches the start of a comment such as #note after a row. A spreadsheet's errors are in capitals.
var remark = regexp.MustCompile(` #\pL\p{Ll}`)

func withoutComment(text string) string {
	if strings.IndexByte(text, '#') < 0 {
		return text
	}
	if start := trimmed(text); strings.HasPrefix(start, "#") && !failedCell.MatchString(start) {
		return ""
	}
	for _, opening := range []string{" # ", "\t# "} {
		text, _, _ = strings.Cut(text, opening)
	}
	if at := remark.FindStringIndex(text); at != nil {
		return text[:at[0]]
	}
	return text
}

// trimmed removes blanks, the byte-order marks of files that were joined, and the end-of-file mark of DOS.
func trimmed(text string) string {
	if text != "" && visible(text[0]) && visible(text[len(text)-1]) { // the usual case, for which Trim is slow
		return text
	}
	return strings.Trim(text, " \t\f\v\x1a\u00a0\u202f\u200b\ufeff")
}

func visible(c byte) bool { return '!' <= c && c <= '~' }

// splitter cuts lines into cells, without their quotes and blanks. A space stands for any run of blanks.
type splitter struct {
	separator byte
	cells     []string
	buffer    *bufio.Reader // lent to each csv.Reader, which would otherwise make its own
}

// split returns cells that last until its next call. Of more than maxColumns, it gives only one more.
func (s *splitter) split(text string) []string {
	s.cells = s.cells[:0]
	quoted := strings.IndexByte(text, '"') >= 0
	if !quoted || !s.splitQuoted(text) {
		s.splitPlain(text)
	}
	for i, cell := range s.cells {
		cell = trimmed(cell)
		if last := len(cell) - 1; last > 0 && cell[0] == cell[last] && (cell[0] == '"' || cell[0] == '\'') {
			cell = trimmed(cell[1:last])
		}
		s.cells[i] = cell
	}
	return s.cells
}

func (s *splitter) splitPlain(text string) {
	for len(s.cells) <= maxColumns {
		var end int
		if s.separator == ' ' {
			if text = strings.TrimLeft(text, " \t"); text == "" {
				return
			}
			end = strings.IndexFunc(text, func(r rune) bool { return r == ' ' || r == '\t' })
		} else {
			end = strings.IndexByte(text, s.separator)
		}
		if end < 0 {
			s.cells = append(s.cells, text)
			return
		}
		s.cells, text = append(s.cells, text[:end]), text[end+1:]
	}
}

// splitQuoted reports whether the line is well-formed CSV. It is given one line, so that a quote that is never
// closed cannot swallow the rows below.
func (s *splitter) splitQuoted(text string) bool {
	if s.separator == ' ' || strings.Count(text, string(s.separator)) > 2*maxColumns {
		return false
	}
	if s.buffer == nil {
		s.buffer = bufio.NewReader(nil)
	}
	s.buffer.Reset(strings.NewReader(text))
	r := csv.NewReader(s.buffer)
	r.Comma, r.TrimLeadingSpace = rune(s.separator), s.separator != '\t'
	cells, err := r.Read()
	if err == nil {
		s.cells = append(s.cells, cells...)
	}
	return err == nil
}

func filled(cell string) bool { return cell != "" }

// empty reports whether a row has nothing but separators, which is how a spreadsheet saves a blank one.
func empty(cells []string) bool { return !slices.ContainsFunc(cells, filled) }

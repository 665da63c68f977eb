package arrayfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// marks is a set of decimal marks.
type marks uint8

const (
	point marks = 1 << iota
	comma
	either = point | comma
)

// number is what a cell says.
type number struct {
	value float64
	text  string // as Go spells it; empty if it is so short that value is exact for an integer
	// marks are those with which a file could have this cell: none for "5", which has no mark, and either for
	// "1,234", whose value depends on which.
	marks marks
}

// readNumber reads a cell. If its value depends on the decimal mark, that is the assumed one.
func readNumber(cell string, separator byte, assumed marks) (n number, ok bool) {
	if n, _, ok := readShort(cell, 0, assumed); ok {
		return n, true
	}
	n.text = cell
	at := strings.IndexByte(cell, ',')
	if at == 0 || at == len(cell)-1 { // that comma belongs to a separator such as ", "
		return n, false
	} else if at > 0 {
		n.text, n.marks = cell[:at]+"."+cell[at+1:], comma
	} else if strings.IndexByte(cell, '.') >= 0 {
		n.marks = point
	}
	if n.value, ok = parseFloat(n.text); ok {
		return n, true
	}
	if plain := respelled.Replace(cell); plain != cell {
		return readNumber(plain, separator, assumed)
	}
	return readGrouped(cell, separator)
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13}

// readShort reads the usual cell, up to a stop or the end of the text: at most 15 characters after a sign, all digits but
// for one mark between them. Those digits and a power of ten are exact in float64, so their quotient is rounded
// correctly. Only such a cell can be ambiguous.
func readShort(text string, stop byte, assumed marks) (n number, end int, ok bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		end++
	}
	start, markAt, digits := end, 0, int64(0)
	for ; end < len(text) && text[end] != stop; end++ {
		switch c := text[end]; {
		case c-'0' <= 9:
			digits = digits*10 + int64(c-'0')
		case n.marks != 0 || end == start || c != '.' && c != ',':
			return n, end, false
		case c == '.':
			n.marks, markAt = point, end
		default:
			n.marks, markAt = comma, end
		}
	}
	decimals := 0
	if n.marks != 0 {
		decimals = end - 1 - markAt
	}
	if end == start || end-start > 15 || n.marks != 0 && decimals == 0 {
		return n, end, false
	}
	if decimals == 3 && markAt-start <= 3 && text[start] != '0' {
		if n.marks != assumed {
			decimals = 0
		}
		n.marks = either
	}
	if n.value = float64(digits) / powersOfTen[decimals]; text[0] == '-' {
		n.value = -n.value
	}
	return n, end, true
}

// respelled mends the minus of typesetters, the exponent of Fortran and the signed NaN of C.
var respelled = strings.NewReplacer("\u2212", "-", "D+", "e+", "D-", "e-", "d+", "e+", "d-", "e-", "-nan", "nan")

// parseFloat rounds a number beyond float64 to infinity, as NumPy does.
func parseFloat(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, (err == nil || errors.Is(err, strconv.ErrRange)) && strings.IndexByte(text, '_') < 0
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// grouped matches a number with its thousands apart: its first digits, its groups, their mark, and its fraction.
var grouped = regexp.MustCompile(`^([-+]?[1-9]\d{0,2})((?:([.,' ’\x{a0}\x{2009}\x{202f}])\d{3})+)([.,]\d+)?$`)

func readGrouped(cell string, separator byte) (n number, ok bool) {
	parts := grouped.FindStringSubmatch(cell)
	if parts == nil {
		return n, false
	}
	groups, groupMark, fraction := parts[2], parts[3], parts[4]
	// Except among semicolons, a plain space more likely parts two cells.
	if strings.HasPrefix(fraction, groupMark) || groupMark == " " && separator != ';' {
		return n, false
	}
	switch {
	case groupMark == "," || strings.HasPrefix(fraction, "."):
		n.marks = point
	case groupMark == "." || fraction != "":
		n.marks = comma
	}
	digits := strings.ReplaceAll(groups, groupMark, "")
	n.text = parts[1] + digits + strings.Replace(fraction, ",", ".", 1)
	n.value, ok = parseFloat(n.text)
	return n, ok && allDigits(digits)
}

// markEvidence is what a file's cells have shown of its decimal mark.
type markEvidence struct {
	seen marks
	// The first cells that could mean two numbers, such as 1.234 and 1,234.
	withPoint, withComma line
}

func (e *markEvidence) note(n number, cell string, lineNumber int) {
	if n.marks != either {
		e.seen |= n.marks
		return
	}
	first := &e.withPoint
	if strings.IndexByte(cell, ',') >= 0 {
		first = &e.withComma
	}
	if first.number == 0 {
		*first = line{lineNumber, cell}
	}
}

// usualMark is the decimal mark that goes with a separator.
func usualMark(separator byte) marks {
	if separator == ';' {
		return comma
	}
	return point
}

// settle returns the mark by which to read the cells that could mean two numbers. The other cells decide. If they
// have no mark, the separator's usual one is a decimal mark, and the other is in doubt.
func (e *markEvidence) settle(separator byte) (marks, error) {
	usual, doubtful, other := usualMark(separator), e.withComma, e.withPoint
	if usual == comma {
		doubtful, other = other, doubtful
	}
	switch {
	case doubtful.number == 0 && (other.number == 0 || e.seen == 0):
		return usual, nil
	case e.seen == point || e.seen == comma:
		return e.seen, nil
	case doubtful.number == 0:
		doubtful = other
	}
	why := "no other cell shows which"
	if e.seen == either {
		why = "other cells have both decimal points and decimal commas"
	}
	return 0, doubtful.errorf("%q is ambiguous: it could mean %s, and %s; save the numbers without thousands separators, with commas between cells and decimal points",
		doubtful.text, bothReadings(doubtful.text), why)
}

func bothReadings(cell string) string {
	decimal := strings.Replace(cell, ",", ".", 1)
	return fmt.Sprintf("%s or %s", strings.Replace(decimal, ".", "", 1), decimal)
}

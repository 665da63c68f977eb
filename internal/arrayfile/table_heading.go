package arrayfile

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	separators      = ";\t, |" // in the order of preference
	maxHeadingLines = 1000     // besides comments and blank lines
	// The separator is chosen by the heading and this many rows, or by as many as have this many bytes.
	sampleRows  = 50
	sampleBytes = 1 << 20
)

// tally counts the cells of a line.
type tally struct{ cells, numbers, words int }

func (s *splitter) tally(text string) tally {
	cells := s.split(text)
	t := tally{cells: len(cells)}
	for _, cell := range cells {
		if cell == "" {
			continue
		} else if _, ok := readNumber(cell, s.separator, point); ok {
			t.numbers++
		} else {
			t.words++
		}
	}
	return t
}

func (t tally) isRow() bool { return t.numbers > 0 && t.words == 0 }

// sampled is one of a table's first lines, with its tally under each of the separators.
type sampled struct {
	line
	tallies [len(separators)]tally
}

func (s sampled) by(separator byte) tally { return s.tallies[strings.IndexByte(separators, separator)] }

// couldBeRow reports whether some separator finds only numbers.
func (s sampled) couldBeRow() bool { return slices.ContainsFunc(s.tallies[:], tally.isRow) }

func readSample(lines *lineReader) (sample []sampled, err error) {
	var cutter splitter
	for rows, bytes := 0, 0; rows < sampleRows && len(sample) <= maxHeadingLines+rows && (bytes < sampleBytes || rows == 0 && bytes < maxLineBytes); {
		l, ok := lines.next()
		if !ok {
			break
		}
		if strings.Trim(l.text, separators+`"`) == "" && !l.isEmptyCell() {
			continue
		}
		s := sampled{line: l}
		for i := range separators {
			cutter.separator = separators[i]
			s.tallies[i] = cutter.tally(l.text)
		}
		if s.couldBeRow() {
			rows++
		}
		sample, bytes = append(sample, s), bytes+len(l.text)
	}
	return sample, lines.err
}

// chooseSeparator takes the one that finds the most numbers in whole rows. Of equals it takes the first that parts
// the rows, so that a header's "Sensor 1" cannot turn tabs into spaces, and else the one that finds the most at all.
func chooseSeparator(sample []sampled, promised byte) byte {
	score := func(separator byte) (inRows, others int) {
		severalNumbers, alwaysParted := false, true
		for _, s := range sample {
			if t := s.by(separator); t.isRow() {
				inRows += t.numbers
				severalNumbers, alwaysParted = severalNumbers || t.numbers > 1, alwaysParted && t.cells > 1
			} else if separator != ' ' || !strings.Contains(s.text, "\t") {
				others += t.numbers
			}
		}
		if severalNumbers || alwaysParted && inRows > 0 {
			others = math.MaxInt
		}
		return inRows, others
	}
	return slices.MaxFunc(append([]byte{promised}, separators...), func(a, b byte) int {
		rowsA, othersA := score(a)
		rowsB, othersB := score(b)
		return cmp.Or(rowsA-rowsB, othersA-othersB)
	})
}

// dialect is how a table is written.
type dialect struct {
	separator byte
	first     int      // the index of the first row in the sample
	columns   int      // the cells of that row
	names     []string // the header's cells; nil without a header
}

func findDialect(sample []sampled, promised byte) (dialect, error) {
	d := dialect{separator: chooseSeparator(sample, promised)}
	d.first = slices.IndexFunc(sample, func(s sampled) bool { return s.by(d.separator).isRow() })
	if d.first < 0 {
		return d, d.noRows(sample)
	}
	d.columns = sample[d.first].by(d.separator).cells
	for d.columns == 1 && d.first > 0 && sample[d.first-1].isEmptyCell() {
		d.first--
	}
	heading, rows := sample[:d.first], sample[d.first:]
	if d.columns > maxColumns {
		return d, rows[0].errorf("it has more cells than the limit of %d", maxColumns)
	}
	header := -1
	for i, s := range heading {
		if t := s.by(d.separator); t.cells == d.columns && t.words >= min(d.columns, 2) && !d.resemblesRow(s) {
			header = i
		}
	}
	for i, s := range heading {
		if d.resemblesRow(s) && !d.isTitle(s, i, header) {
			return d, d.misfit(s)
		}
	}
	if len(heading) > 0 {
		d.names = d.namesIn(heading[len(heading)-1])
	}
	switch {
	case d.separator == ',' && d.columns == 2 && header < 0 && suggestsDecimalCommas(heading, rows, promised):
		return d, rows[0].errorf("%.40q is ambiguous: it could be two cells, or one with a decimal comma; "+
			"put a header such as x,y above two columns, or use decimal points", rows[0].text)
	case d.separator == ' ' && !slices.ContainsFunc(rows, needsSpaces):
		spaced := rows[max(0, slices.IndexFunc(rows, func(s sampled) bool { return !s.by('\t').isRow() }))]
		return d, spaced.errorf("%.40q is ambiguous: among tabs, a space could part cells or thousands; "+
			"save the numbers without thousands separators", spaced.text)
	}
	return d, nil
}

// needsSpaces reports whether a row cannot be read as cells between tabs, with spaces between their thousands.
func needsSpaces(s sampled) bool {
	return s.by('\t').cells < 2 || !(&splitter{separator: ';'}).tally(strings.ReplaceAll(s.text, "\t", ";")).isRow()
}

var (
	oneName        = regexp.MustCompile(`^[^\s,]+( ?[(\[][^,]*[)\]])?$`) // and perhaps its unit
	paddedFraction = regexp.MustCompile(`,0\d`)
)

// suggestsDecimalCommas reports whether every row, such as 1,5, could be one number, and something hints that it is:
// a spreadsheet saves a single column with no separator to tell by.
func suggestsDecimalCommas(heading, rows []sampled, promised byte) bool {
	if slices.ContainsFunc(rows, func(s sampled) bool { return !s.by('\t').isRow() && !s.isEmptyCell() }) {
		return false
	}
	return promised == '\t' || len(heading) > 0 && oneName.MatchString(heading[len(heading)-1].text) ||
		slices.ContainsFunc(rows, func(s sampled) bool { return paddedFraction.MatchString(s.text) })
}

func (d dialect) cells(s sampled) []string { return (&splitter{separator: d.separator}).split(s.text) }

// resemblesRow reports whether a line above the first row has numbers, or only what stands in for them.
func (d dialect) resemblesRow(s sampled) bool {
	if strings.Trim(s.text, separators+`"-+`) == "" { // a rule under the header, or units of "-"
		return false
	}
	return s.by(d.separator).numbers > 0 || s.couldBeRow() || !slices.ContainsFunc(d.cells(s), isWord)
}

// isTitle reports whether line i, which resembles a row, is clearly none: "Run,7" above a header, or above
// longer rows. header is the index of the header, or -1.
func (d dialect) isTitle(s sampled, i, header int) bool {
	t := s.by(d.separator)
	labelled, otherWidth := isWord(d.cells(s)[0]), t.numbers+t.words != d.columns
	switch {
	case s.couldBeRow():
		return false
	case header >= 0:
		return i < header && (labelled || otherWidth)
	}
	return labelled && t.cells != d.columns && t.numbers <= t.words
}

// placeholders are what programs write for a missing value.
var placeholders = []string{"na", "n/a", "null", "none", "missing"}

// isWord tells a name from an empty cell, a placeholder, and a number gone wrong such as 1.2.3, 5% or 1O.
func isWord(cell string) bool {
	var letters, digits int
	start := strings.TrimLeft(cell, `"(<>~+-.$€£ `)
	for _, r := range cell {
		if unicode.IsLetter(r) {
			letters++
		} else if unicode.IsDigit(r) {
			digits++
		}
	}
	if first, _ := utf8.DecodeRuneInString(start); unicode.IsDigit(first) || letters == 0 && digits > 0 {
		return letters > digits
	}
	return start != "" && !failedCell.MatchString(cell) && !slices.Contains(placeholders, strings.ToLower(cell))
}

// misfit returns the error for a line that is neither a row nor clearly a heading.
func (d dialect) misfit(s sampled) error {
	cells := d.cells(s)
	column := slices.IndexFunc(cells, func(cell string) bool {
		_, ok := readNumber(cell, d.separator, point)
		return cell != "" && !ok
	})
	if column < 0 {
		return s.errorf("it has no numbers")
	}
	return s.errorf("%w; if this line is a header or a title, start it with #", notANumber(cells[column], column))
}

func (d dialect) noRows(sample []sampled) error {
	if i := slices.IndexFunc(sample, d.resemblesRow); i >= 0 {
		return d.misfit(sample[i])
	}
	if len(sample) > maxHeadingLines {
		return sample[maxHeadingLines].errorf("no row of numbers has come yet; the limit for titles and headers is %d lines", maxHeadingLines)
	}
	return errors.New("it has no row of numbers")
}

// namesIn returns a cell for each column, if a line is a header. It may lack the rows' last separator.
func (d dialect) namesIn(s sampled) []string {
	t, cells := s.by(d.separator), d.cells(s)
	paddedTitle := t.words == 1 && cells[0] != ""
	if t.words == 0 || paddedTitle || t.cells != d.columns && t.cells != d.columns-1 {
		return nil
	}
	return append(cells, "")[:d.columns]
}

package arrayfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"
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
		if strings.Trim(l.text, separators+`"`) == "" {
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

// chooseSeparator takes the one that finds the most numbers in whole rows, and then the most at all.
func chooseSeparator(sample []sampled, promised byte) byte {
	score := func(separator byte) (inRows, all int) {
		for _, s := range sample {
			t := s.by(separator)
			if all += t.numbers; t.isRow() {
				inRows += t.numbers
			}
		}
		return inRows, all
	}
	return slices.MaxFunc(append([]byte{promised}, separators...), func(a, b byte) int {
		rowsA, allA := score(a)
		rowsB, allB := score(b)
		return cmp.Or(rowsA-rowsB, allA-allB)
	})
}

// dialect is how a table is written.
type dialect struct {
	separator byte
	first     int    // the index of the first row in the sample
	columns   int    // the cells of that row
	unnamed   []bool // the columns whose cell in the header is empty; nil without a header
}

func findDialect(sample []sampled, promised byte) (dialect, error) {
	d := dialect{separator: chooseSeparator(sample, promised)}
	d.first = slices.IndexFunc(sample, func(s sampled) bool { return s.by(d.separator).isRow() })
	if d.first < 0 {
		return d, d.noRows(sample)
	}
	d.columns = sample[d.first].by(d.separator).cells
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
		d.unnamed = d.unnamedBy(heading[len(heading)-1])
	}
	if promised == '\t' && d.separator == ',' && d.columns == 2 && header < 0 &&
		!slices.ContainsFunc(rows, func(s sampled) bool { return !s.by('\t').isRow() }) {
		return d, rows[0].errorf("%.40q is ambiguous in a .tsv file: it could be two cells, or one with a decimal comma; name the file .csv for two, or use decimal points", rows[0].text)
	}
	return d, nil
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
	if start != "" && allDigits(start[:1]) {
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

// unnamedBy returns the columns that a header leaves without a name. It may lack the rows' last separator.
func (d dialect) unnamedBy(header sampled) []bool {
	t := header.by(d.separator)
	if t.words < 2 || t.cells != d.columns && t.cells != d.columns-1 {
		return nil
	}
	unnamed := slices.Repeat([]bool{true}, d.columns)
	for column, cell := range d.cells(header) {
		unnamed[column] = cell == ""
	}
	return unnamed
}

package arrayfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

const (
	cellBytes  = 8
	chunkBytes = 1 << 20
)

// table collects the rows of a file, since its shape is known only at its end.
type table struct {
	dialect
	splitter  splitter
	want      kernel.DType
	integers  bool
	assumed   marks
	evidence  markEvidence
	firstLine int
	rows      int
	used      []bool   // the columns that have a name or a value
	holes     []int    // for integers, the line of each column's first empty cell
	row       []byte   // the one being read
	chunks    [][]byte // of whole rows
}

func loadTable(in *input, promised byte, want kernel.DType, take Take) error {
	t, err := readTable(in.from(0), promised, want, 0)
	if err != nil {
		return err
	}
	mark, err := t.evidence.settle(t.separator)
	if err != nil {
		return err
	}
	if mark != t.assumed {
		in.job.extend(in.size)
		if t, err = readTable(in.from(0), promised, want, mark); err != nil {
			return err
		}
	}
	if err := t.dropMargins(); err != nil {
		return err
	}
	chunks := make([]io.Reader, len(t.chunks))
	for i, chunk := range t.chunks {
		chunks[i] = bytes.NewReader(chunk)
	}
	return take(Array{DType: widest(want), Shape: []int{t.rows, t.columns}}, io.MultiReader(chunks...))
}

// widest returns the dtype of eight bytes that holds all values of a real dtype.
func widest(t kernel.DType) kernel.DType {
	switch t.Kind() {
	case kernel.KindSigned:
		return kernel.Int64
	case kernel.KindUnsigned:
		return kernel.Uint64
	}
	return kernel.Float64
}

// readTable reads all rows with an assumed decimal mark; with none, it assumes the separator's usual one.
func readTable(file io.Reader, promised byte, want kernel.DType, assumed marks) (*table, error) {
	lines := newLineReader(file)
	sample, err := readSample(lines)
	if err != nil {
		return nil, err
	}
	d, err := findDialect(sample, promised)
	if err != nil {
		return nil, err
	}
	if assumed == 0 {
		assumed = usualMark(d.separator)
	}
	t := &table{
		dialect: d, splitter: splitter{separator: d.separator}, want: want, integers: widest(want) != kernel.Float64,
		assumed: assumed, firstLine: sample[d.first].number, row: make([]byte, d.columns*cellBytes),
		used: make([]bool, d.columns), holes: make([]int, d.columns),
	}
	for column, name := range d.names {
		t.used[column] = name != ""
	}
	for _, s := range sample[d.first:] {
		if err := t.addRow(s.line); err != nil {
			return nil, err
		}
	}
	for l, ok := lines.next(); ok; l, ok = lines.next() {
		if err := t.addRow(l); err != nil {
			return nil, err
		}
	}
	return t, lines.err
}

func (t *table) addRow(l line) error {
	if !t.readPlainRow(l) {
		cells := t.splitter.split(l.text)
		if empty(cells) && (t.columns > 1 || !l.isEmptyCell()) {
			return nil
		}
		if err := t.readCells(l, cells); err != nil {
			return err
		}
	}
	t.keepRow()
	return nil
}

// readPlainRow reads a row of short numbers with nothing around them, in one pass. It gives up on any other.
func (t *table) readPlainRow(l line) bool {
	rest := l.text
	for column := range t.columns {
		n, end, ok := readShort(rest, t.separator, t.assumed)
		if last := column == t.columns-1; !ok || last != (end == len(rest)) || !t.setCell(column, n, rest[:end], l.number) {
			return false
		} else if !last {
			rest = rest[end+1:]
		}
	}
	return true
}

func (t *table) readCells(l line, cells []string) error {
	if len(cells) != t.columns {
		return l.errorf("%.40q has %s, but the first row, on line %d, has %d", l.text, countOfCells(len(cells)), t.firstLine, t.columns)
	}
	for column, cell := range cells {
		n, ok := number{value: math.NaN()}, true
		if cell != "" {
			n, ok = readNumber(cell, t.separator, t.assumed)
		}
		if !ok {
			return l.errorf("%w", notANumber(cell, column))
		}
		switch {
		case t.setCell(column, n, cell, l.number):
		case cell == "" && !t.used[column]: // the column may yet prove to be a margin
			t.holes[column] = cmp.Or(t.holes[column], l.number)
		default:
			return t.cannotHold(l, cell, column)
		}
	}
	return nil
}

func (t *table) cannotHold(l line, cell string, column int) error {
	return l.errorf("%s cannot hold %.40q in column %d; load the table as floats", t.want, cell, column+1)
}

// setCell puts a number in the row being read, and reports whether the wanted dtype can hold it.
func (t *table) setCell(column int, n number, cell string, lineNumber int) bool {
	t.evidence.note(n, cell, lineNumber)
	if cell != "" {
		t.used[column] = true
	}
	bits, ok := math.Float64bits(n.value), true
	if t.integers {
		bits, ok = integerBits(n, t.want)
	}
	binary.LittleEndian.PutUint64(t.row[column*cellBytes:], bits)
	return ok
}

func countOfCells(n int) string {
	if n == 1 {
		return "1 cell"
	}
	return fmt.Sprint(n, " cells")
}

func notANumber(cell string, column int) error {
	return fmt.Errorf("%.40q in column %d is not a number", cell, column+1)
}

func (t *table) keepRow() {
	size, last := len(t.row), len(t.chunks)-1
	if last < 0 || cap(t.chunks[last])-len(t.chunks[last]) < size {
		t.chunks, last = append(t.chunks, make([]byte, 0, max(size, min(t.rows*size, chunkBytes)))), last+1
	}
	t.chunks[last], t.rows = append(t.chunks[last], t.row...), t.rows+1
}

// integerBits returns a number without its fraction, if an integer dtype can hold that.
func integerBits(n number, t kernel.DType) (uint64, bool) {
	size, whole := 8*t.Size(), math.Trunc(n.value)
	rounded := math.Abs(whole) >= 1<<53 && allDigits(strings.TrimLeft(n.text, "+-"))
	switch unsigned := t.Kind() == kernel.KindUnsigned; {
	case rounded && unsigned:
		exact, err := strconv.ParseUint(strings.TrimPrefix(n.text, "+"), 10, size)
		return exact, err == nil
	case rounded:
		exact, err := strconv.ParseInt(n.text, 10, size)
		return uint64(exact), err == nil
	case unsigned:
		return uint64(whole), whole >= 0 && whole < math.Ldexp(1, size)
	}
	return uint64(int64(whole)), whole >= -math.Ldexp(1, size-1) && whole < math.Ldexp(1, size-1)
}

// dropMargins removes the columns that have neither a name in the header nor a value in any row. Without a header
// it removes only those at the edges, such as the one after a separator that ends every line.
func (t *table) dropMargins() error {
	if t.names == nil {
		first, last := slices.Index(t.used, true), len(t.used)-1
		for !t.used[last] {
			last--
		}
		for column := first; column < last; column++ {
			t.used[column] = true
		}
	}
	for column, hole := range t.holes {
		if hole > 0 && t.used[column] {
			return t.cannotHold(line{number: hole}, "", column)
		}
	}
	if !slices.Contains(t.used, false) {
		return nil
	}
	for i, chunk := range t.chunks {
		kept := chunk[:0]
		for cell := range len(chunk) / cellBytes {
			if t.used[cell%t.columns] {
				kept = append(kept, chunk[cell*cellBytes:][:cellBytes]...)
			}
		}
		t.chunks[i] = kept
	}
	t.columns = len(slices.DeleteFunc(t.used, func(used bool) bool { return !used }))
	return nil
}

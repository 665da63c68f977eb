package arrayfile

import (
	"bytes"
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
	assumed   marks
	evidence  markEvidence
	firstLine int
	rows      int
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
	t.dropMargins()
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
	t := &table{dialect: d, splitter: splitter{separator: d.separator}, want: want, assumed: assumed, firstLine: sample[d.first].number}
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
	cells := t.splitter.split(l.text)
	if empty(cells) {
		return nil
	}
	if len(cells) != t.columns {
		return l.errorf("%.40q has %s, but the first row, on line %d, has %d", l.text, countOfCells(len(cells)), t.firstLine, t.columns)
	}
	row, integers := t.nextRow(), widest(t.want) != kernel.Float64
	for column, cell := range cells {
		n := number{value: math.NaN()}
		if cell != "" {
			var ok bool
			if n, ok = readNumber(cell, t.separator, t.assumed); !ok {
				return l.errorf("%w", notANumber(cell, column))
			}
			t.evidence.note(n, cell, l.number)
			if t.unnamed != nil {
				t.unnamed[column] = false
			}
		}
		bits, ok := math.Float64bits(n.value), true
		if integers {
			bits, ok = integerBits(n, t.want)
		}
		if !ok {
			return l.errorf("%s cannot hold %.40q in column %d; load the table as floats", t.want, cell, column+1)
		}
		binary.LittleEndian.PutUint64(row[column*cellBytes:], bits)
	}
	return nil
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

// nextRow adds a row, and returns its bytes.
func (t *table) nextRow() []byte {
	size, last := t.columns*cellBytes, len(t.chunks)-1
	if last < 0 || cap(t.chunks[last])-len(t.chunks[last]) < size {
		t.chunks, last = append(t.chunks, make([]byte, 0, max(size, min(t.rows*size, chunkBytes)))), last+1
	}
	end := len(t.chunks[last])
	t.chunks[last], t.rows = t.chunks[last][:end+size], t.rows+1
	return t.chunks[last][end:]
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

// dropMargins removes the columns that have neither a name in the header nor a value in any row.
func (t *table) dropMargins() {
	if !slices.Contains(t.unnamed, true) {
		return
	}
	for i, chunk := range t.chunks {
		kept := chunk[:0]
		for cell := range len(chunk) / cellBytes {
			if !t.unnamed[cell%t.columns] {
				kept = append(kept, chunk[cell*cellBytes:][:cellBytes]...)
			}
		}
		t.chunks[i] = kept
	}
	t.columns = len(slices.DeleteFunc(t.unnamed, func(margin bool) bool { return margin }))
}

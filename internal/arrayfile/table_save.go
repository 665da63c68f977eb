package arrayfile

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

func tableEncoder(a Array, separator byte) (encoder, error) {
	columns := 1
	if len(a.Shape) == 2 {
		columns = a.Shape[1]
	}
	switch {
	case len(a.Shape) > 2:
		return nil, fmt.Errorf("a table has at most two axes, but the shape is %v; use .npy, or Reshape", a.Shape)
	case a.DType.Kind() == kernel.KindComplex:
		return nil, fmt.Errorf("a table cannot hold %s; use .npy, or save Real and Imag", a.DType)
	case columns > maxColumns:
		return nil, fmt.Errorf("the array has %d columns; the limit of a table is %d; use .npy", columns, maxColumns)
	}
	return func(file io.Writer, elements elementWriter) error {
		return elements(a.Name, &tableWriter{file: file, dtype: a.DType, columns: columns, separator: separator})
	}, nil
}

// tableWriter turns elements into rows of text.
type tableWriter struct {
	file       io.Writer
	dtype      kernel.DType
	columns    int
	separator  byte
	column     int
	wide, text []byte
}

func (w *tableWriter) Write(elements []byte) (int, error) {
	// A narrow float is written as the float64 that it equals, since that is how a table loads.
	as, size := widest(w.dtype), len(elements)/w.dtype.Size()*cellBytes
	w.wide, w.text = slices.Grow(w.wide[:0], size)[:size], w.text[:0]
	kernel.Convert(w.wide, as, elements, w.dtype)
	for cell := range slices.Chunk(w.wide, cellBytes) {
		end := w.separator
		if w.column++; w.column == w.columns {
			w.column, end = 0, '\n'
		}
		w.text = append(appendCell(w.text, binary.LittleEndian.Uint64(cell), as), end)
	}
	if _, err := w.file.Write(w.text); err != nil {
		return 0, err
	}
	return len(elements), nil
}

// appendCell writes the fewest digits that give the value back, with an exponent where Python has one.
func appendCell(text []byte, bits uint64, t kernel.DType) []byte {
	x := math.Float64frombits(bits)
	switch size := math.Abs(x); {
	case t == kernel.Int64:
		return strconv.AppendInt(text, int64(bits), 10)
	case t == kernel.Uint64:
		return strconv.AppendUint(text, bits, 10)
	case math.IsNaN(x):
		return append(text, "nan"...)
	case math.IsInf(x, 1):
		return append(text, "inf"...)
	case math.IsInf(x, -1):
		return append(text, "-inf"...)
	case x == 0 || size >= 1e-4 && size < 1e16:
		return strconv.AppendFloat(text, x, 'f', -1, 64)
	}
	return strconv.AppendFloat(text, x, 'e', -1, 64)
}

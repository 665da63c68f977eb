package display

import (
	"encoding/hex"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

var numpyCases = flag.String("numpy", "testdata/numpy_str.jsonl", "what testdata/numpy_str.py wrote")

func decode(t *testing.T, dtype, digits string) (kernel.DType, []kernel.Scalar) {
	t.Helper()
	var d kernel.DType
	for d.String() != dtype {
		d++
	}
	data, err := hex.DecodeString(digits)
	if err != nil {
		t.Fatal(err)
	}
	var values []kernel.Scalar
	for element := range slices.Chunk(data, d.Size()) {
		values = append(values, kernel.ScalarAt(element, d, 0))
	}
	return d, values
}

func TestValuesPrintAsInNumPy(t *testing.T) {
	file, err := os.Open(*numpyCases)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for cases := json.NewDecoder(file); cases.More(); {
		var c struct {
			DType, Hex, Text, Format, Formatted string
			Shape, Shown                        []int
		}
		if err := cases.Decode(&c); err != nil {
			t.Fatal(err)
		}
		e := snapshot.Excerpt{Shape: c.Shape, Shown: c.Shown}
		e.DType, e.Values = decode(t, c.DType, c.Hex)
		if got := Values(e, ""); got != c.Text {
			t.Errorf("%s%v: got\n%s\nwant\n%s", c.DType, c.Shape, got, c.Text)
		}
		if got := Values(e, c.Format); c.Format != "" && got != c.Formatted {
			t.Errorf("%s%v with %s: got\n%s\nwant\n%s", c.DType, c.Shape, c.Format, got, c.Formatted)
		}
	}
}

func TestVerbsApplyToEachElement(t *testing.T) {
	for _, c := range []struct {
		dtype, hex   string
		shape        []int
		format, want string
	}{
		{"float32", "0000c03f000020c1", []int{2}, "%.2f", "[1.50 -10.00]"},
		{"float32", "cdcccc3d", nil, "%g", "0.1"},
		{"int8", "01ff0203", []int{2, 2}, "%3d", "[[  1  -1]\n [  2   3]]"},
		{"int8", "01ff", []int{2}, "%.1f", "[1.0 -1.0]"},
		{"uint8", "0aff", []int{2}, "%#x", "[0xa 0xff]"},
		{"bool", "0100", []int{2}, "%t", "[true false]"},
		{"complex64", "0000c03f000020c1", []int{1}, "%.1f", "[(1.5-10.0i)]"},
	} {
		e := snapshot.Excerpt{Shape: c.shape, Shown: c.shape}
		e.DType, e.Values = decode(t, c.dtype, c.hex)
		if got := Values(e, c.format); got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.dtype, c.format, got, c.want)
		}
	}
}

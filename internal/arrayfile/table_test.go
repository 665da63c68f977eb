package arrayfile

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// tableAs returns the shape and the values of a table as text, or else its error.
func tableAs(t testing.TB, text string, promised byte, want kernel.DType) (string, error) {
	var all []loaded
	if err := loadTable(inMemory(t, []byte(text)), promised, want, collect(&all)); err != nil {
		return "", err
	}
	values := make([]kernel.Scalar, len(all[0].data)/cellBytes)
	for i := range values {
		values[i] = kernel.ScalarAt(all[0].data, all[0].DType, i)
	}
	return fmt.Sprint(all[0].Shape, values), nil
}

const clean = "1,2.5\n-3,4000\n"

var sameAsClean = []string{
	"1,2.5\r\n-3,4000", "1,2.5\r-3,4000\r", "\ufeff1,2.5\n-3,4e3\n\x1a", "1;2,5\n-3;4000\n", "1;2.5\n-3;4000\n",
	"1\t2,5\n-3\t4000\n", "  1   2.5\n -3\t4000 \n", "1 2,5\n-3 4000\n", "1|2.5\n-3|4000\n", "1, 2.5\n-3 , +4000\n", "\t1,\t2.5\t\n-3,\t4000\n",
	`"1","2,5"` + "\n" + `"-3", "4000" `, "'1','2.5'\n'-3','4000'\n", "1,2.5\n\u22123,4.0D+03\n",
	"1,2.5\n-3,\"4,000\"\n", "1;2,5\n-3;4.000\n", "1;2,5\n-3;4 000\n", "1;2.5\n-3;4,000\n", "1,2.5\n-3,4'000.0\n", "1;2,5\n-3;4.000,00\n",
	"\n,\n1,2.5\n\n \n,\n\"\",\"\"\n-3,4000\n,,,\n", "# 7,8\n1,2.5 # first\n  #note\n-3,4000\n",
	"x,y\n1,2.5\n-3,4000\n", "sep=;\nx;y\n1;2,5\n-3;4000\n", "Cooling, day one; in tabs\n\nx\ty\ns\tm/s\n1\t2.5\n-3\t4000\n",
	"Run,7\nx,y\n1,2.5\n-3,4000\n", "2024-05-01,\nx,y\n1,2.5\n-3,4000\n", "2024 results\n1,2.5\n-3,4000\n", "Measured on 3 May 2024\n1 2.5\n-3 4000\n",
	"\"time\n(s)\",\"speed, mean\"\n1,2.5\n-3,4000\n", "\"never closed\n1,2.5\n-3,\"4000\"\n", "Gr\xf6\xdfe,x1\n1,2.5\n-3,4000\n",
	"x,y\n-,-\n1,2.5\n-3,4000\n", "x  y\n-------\n1  2.5\n-3 4000\n",
	"x,y,\n1,2.5,\n-3,4000,\n", "x,y\n1,2.5,\n-3,4000,\n", ",x,y\n,1,2.5\n,-3,4000\n",
	"1,2.5,\n-3,4000,\n", "1;2,5;;\r\n-3;4000;;\r\n", "\t1\t2.5\n\t-3\t4000\n", "|1|2.5|\n|-3|4000|\n", "Title,,\n,1,2.5\n,-3,4000\n",
	"1,2.5 #first\n-3,4000 #Second, 7\n", "Results\n1,2.5\n-3,4000\n", "1,2.5\n\"\"\n-3,4000\n",
	must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("x\ty\r\n1\t2.5\r\n-3\t4000\r\n")),
	must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)),
}

func TestATableLoadsAsPeopleSaveIt(t *testing.T) {
	for _, text := range append(sameAsClean, clean) {
		for _, promised := range []byte{',', '\t'} {
			if got, err := tableAs(t, text, promised, kernel.Float64); got != "[2 2] [1 2.5 -3 4000]" {
				t.Errorf("%q: got %s, %v", text, got, err)
			}
		}
	}
}

func TestCellsKeepTheirMeaning(t *testing.T) {
	for text, want := range map[string]string{
		"1,,\n,2,\n":               "[2 2] [1 NaN NaN 2]",
		"Title,,\n1,,3\n":          "[1 3] [1 NaN 3]",
		",y\n1,\n":                 "[1 2] [1 NaN]",
		"1\t\n2\n":                 "[2 1] [1 2]",
		"Day 1\tDay 2\n1\t\n\t2\n": "[2 2] [1 NaN NaN 2]",
		"Run 7\n1\t\t3\n4\t5\t\n":  "[2 3] [1 NaN 3 4 5 NaN]",
		"x\n\"\"\n1\n\"\"\n\n2\n":  "[4 1] [NaN 1 NaN 2]",
		"Two columns\n1,5\n2,0\n":  "[2 2] [1 5 2 0]",
		"month,day\n1,05\n":        "[1 2] [1 5]",
		"x,y,z\n1,2,\n":            "[1 3] [1 2 NaN]",
		"x,y,\n1,2,\n3,4,5\n":      "[2 3] [1 2 NaN 3 4 5]",
		"1\t\t3\n":                 "[1 3] [1 NaN 3]",
		"nan,-INF,1e999,-nan,.5":   "[1 5] [NaN -Inf +Inf NaN 0.5]",
		"1.234,5.678\n":            "[1 2] [1.234 5.678]",
		"1,234\n":                  "[1 2] [1 234]",
		"1,234;5,678\n":            "[1 2] [1.234 5.678]",
		"1.234;0.678\n":            "[1 2] [1.234 0.678]",
		"\"1,234\"\n\"2,5\"\n":     "[2 1] [1.234 2.5]",
		"\"1,234\",\"1,000,000\"":  "[1 2] [1234 1e+06]",
		"\"1,234\"\n" + strings.Repeat("\n\" \"\n", 2000) + "\"0,125\"": "[2 1] [1.234 0.125]",
	} {
		if got, err := tableAs(t, text, ',', kernel.Float64); got != want {
			t.Errorf("%.40q: got %s, %v, want %s", text, got, err, want)
		}
	}
}

var badTables = map[string][]string{
	"":                                      {"no row of numbers"},
	"x,y\n":                                 {"no row of numbers"},
	"x,y\r\n\r\n1,2\r\n3\r\n":               {"line 4:", "1 cell,", "line 3, has 2"},
	"1,2\r3,4,5\r":                          {"line 2:", "3 cells"},
	"1,2\n3,oops\n":                         {"line 2:", `"oops" in column 2`},
	"1,oops\n3,4\n":                         {"line 1:", `"oops" in column 2`, "start it with #"},
	"x,y\noops,2\n3,4\n":                    {"line 2:", "oops"},
	"x,y,z\noops,2\n3,4,5\n":                {"line 2:", "oops"},
	"a,1,2\nb,3,4\n":                        {"line 1:", `"a" in column 1`},
	"x,y\nNA,NA\n3,4\n":                     {"line 2:", "NA"},
	"5%,1.2.3\n3,4\n":                       {"line 1:", "5%"},
	"1;2\n3,4\n5,6\n":                       {"line 1:", "1;2"},
	"1,2\n#N/A,4\n":                         {"line 2:", "#N/A"},
	"#DIV/0!,2\n3,4\n":                      {"line 1:", "#DIV/0!"},
	"1;2\n#N/D;4\n":                         {"line 2:", "#N/D"},
	"1;2\n#Н/Д;4\n":                         {"line 2:", "column 1"},
	"x\n\u20131.5\n2\n":                     {"line 2:", "column 1"},
	"x\n１．５\n2\n":                           {"line 2:", "column 1"},
	"x\tspeed 1\n1\toops\n":                 {"line 2:", "oops"},
	"Preis (EUR)\n1,5\n2,25\n":              {"line 2:", "ambiguous"},
	"7\t3\n35 000\t4\n":                     {"line 2:", "thousands"},
	"1, #N/A\n3, 4\n":                       {"line 1:", "#N/A"},
	"1,50\n2,05\n":                          {"line 1:", "ambiguous"},
	"1,2\nx,y\n3,4\n":                       {"line 2:", `"x"`},
	"1,2\n3,\"4":                            {"line 2:", "column 2"},
	"1,2\n3,1_0\n":                          {"line 2:", "1_0"},
	"1,2\n\"1,234\",5\n":                    {"line 2:", "ambiguous", "1234 or 1.234"},
	"1,234\t5\n":                            {"line 1:", "ambiguous"},
	"1.234;5\n":                             {"line 1:", "ambiguous"},
	"1,5;2.5;1,234\n":                       {"line 1:", "both decimal points and decimal commas"},
	"1,2\n\x00\x01":                         {"line 2:", "not text"},
	strings.Repeat("words\n", 1001) + "1\n": {"line 1001:", "limit"},
}

func TestNoRowIsDroppedOrGuessedInSilence(t *testing.T) {
	for text, words := range badTables {
		t.Run(fmt.Sprintf("%.20q", text), func(t *testing.T) {
			_, err := tableAs(t, text, ',', kernel.Float64)
			wantError(t, err, words...)
		})
	}
	_, err := tableAs(t, "1,5\n2,25\n", '\t', kernel.Float64)
	wantError(t, err, "line 1:", "ambiguous")
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	_, err := readTable(io.MultiReader(strings.NewReader("1\n"), endless('7')), ',', kernel.Float64, 0)
	wantError(t, err, "line 2:", "limit of 64")
}

func TestALineMayFillItsLimit(t *testing.T) {
	comment := "#" + strings.Repeat("x", maxLineBytes-2) + "\n"
	_, err := readTable(strings.NewReader("1\n"+comment+"2,3\n"), ',', kernel.Float64, 0)
	wantError(t, err, "line 3")
}

func TestALineEndMayStraddleTwoReads(t *testing.T) {
	_, err := readTable(iotest.OneByteReader(strings.NewReader("1\r\n2\r\r\n3\nx\r")), ',', kernel.Float64, 0)
	wantError(t, err, "line 5:")
}

func TestIntegersAreExactOrAnError(t *testing.T) {
	for _, c := range []struct {
		dtype      kernel.DType
		text, want string
	}{
		{kernel.Int64, "9223372036854775807,-9007199254740993,1e3,-2.7", "[1 4] [9223372036854775807 -9007199254740993 1000 -2]"},
		{kernel.Uint64, "18446744073709551615", "[1 1] [18446744073709551615]"},
		{kernel.Int64, "-9223372036854775809", "line 1: int64 cannot hold"},
		{kernel.Int8, "127\n128.0", `line 2: int8 cannot hold "128.0"`},
		{kernel.Int32, "x,y,\n1,2,\n3,4,", "[2 2] [1 2 3 4]"},
		{kernel.Int32, "1,2,\n3,4,\n5,6,7", `line 1: int32 cannot hold "" in column 3`},
		{kernel.Uint8, "-1", "uint8 cannot hold"},
		{kernel.Int32, "1,,3", `int32 cannot hold "" in column 2`},
	} {
		if got, err := tableAs(t, c.text, ',', c.dtype); !strings.Contains(fmt.Sprint(got, err), c.want) {
			t.Errorf("%s: got %s, %v, want %s", c.text, got, err, c.want)
		}
	}
}

func TestSavedNumbersLoadBitForBit(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{1.234, -12.345, math.NaN(), math.Inf(-1), math.Inf(1), math.Copysign(0, -1)}))
	rapid.Check(t, func(r *rapid.T) {
		shape := rapid.SliceOfN(rapid.IntRange(1, 4), 2, 2).Draw(r, "shape")
		separator := rapid.SampledFrom([]byte{',', '\t'}).Draw(r, "separator")
		data := littleEndian(rapid.SliceOfN(value, shape[0]*shape[1], shape[0]*shape[1]).Draw(r, "values")...)
		var file bytes.Buffer
		must((&tableWriter{file: &file, dtype: kernel.Float64, columns: shape[1], separator: separator}).Write(data))
		var all []loaded
		err := loadTable(inMemory(t, file.Bytes()), separator, kernel.Float64, collect(&all))
		if err != nil || !slices.Equal(all[0].Shape, shape) || !bytes.Equal(all[0].data, data) {
			r.Fatalf("%q: got %v, %v", file.String(), all, err)
		}
	})
}

func TestShortNumbersAreRoundedAsStrconvRoundsThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`[-+]?[0-9]{1,16}(\.[0-9]{1,14})?`), 20, 20).Draw(t, "cells") {
			want := math.Float64bits(must(strconv.ParseFloat(text, 64)))
			for mark, cell := range map[marks]string{point: text, comma: strings.Replace(text, ".", ",", 1)} {
				if n, ok := readNumber(cell, ';', mark); !ok || math.Float64bits(n.value) != want {
					t.Fatalf("%s: got %v", cell, n.value)
				}
			}
		}
	})
}

func FuzzAnAcceptedTableKeepsEveryPlainRow(f *testing.F) {
	for _, text := range sameAsClean {
		f.Add(text)
	}
	f.Add("1,oops\n3,4\n")
	f.Fuzz(func(t *testing.T, text string) {
		var all []loaded
		if loadTable(inMemory(t, []byte(text)), ',', kernel.Float64, collect(&all)) != nil {
			return
		}
		plain := 0
		if !strings.HasPrefix(text, "\xff\xfe") && !strings.HasPrefix(text, "\xfe\xff") {
			for row := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
				if plainRow.MatchString(row) {
					plain++
				}
			}
		}
		if a := all[0]; a.Shape[0] < plain || len(a.data) != a.Shape[0]*a.Shape[1]*cellBytes {
			t.Errorf("%d rows of numbers gave the shape %v and %d bytes", plain, a.Shape, len(a.data))
		}
	})
}

var plainRow = regexp.MustCompile(`^-?\d+(\.\d+)?(,-?\d+(\.\d+)?)*$`)

func BenchmarkTable(b *testing.B) {
	var text []byte
	for i := range 200_000 {
		text = fmt.Appendf(text, "%.6f%c", math.Sin(float64(i)), ",,,,\n"[i%5])
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if err := loadTable(inMemory(b, text), ',', kernel.Float64, ignore); err != nil {
			b.Fatal(err)
		}
	}
}

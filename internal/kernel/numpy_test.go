package kernel_test

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device/devicetest"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// record is one answer of NumPy's. testdata/golden.py describes the format.
type record struct {
	in      []kernel.DType
	out     kernel.DType
	refused bool
	results []kernel.Scalar
}

// golden returns the records by their names.
func golden(t *testing.T) map[string][]record {
	file, err := os.Open("testdata/numpy.gz")
	must(t, err)
	defer file.Close()
	content, err := gzip.NewReader(file)
	must(t, err)
	dtypes := map[string]kernel.DType{}
	for dtype := range kernel.NumDTypes {
		dtypes[dtype.String()] = dtype
	}
	records, reader := map[string][]record{}, bufio.NewReader(content)
	for {
		line, err := reader.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return records
		}
		must(t, err)
		words := strings.Fields(line)
		out := len(words) - 2
		r := record{out: dtypes[words[out]], refused: words[out] == "error"}
		for _, word := range words[1:out] {
			r.in = append(r.in, dtypes[word])
		}
		size, err := strconv.Atoi(words[out+1])
		must(t, err)
		data := make([]byte, size)
		_, err = io.ReadFull(reader, data)
		must(t, err)
		for i := range size / r.out.Size() {
			r.results = append(r.results, kernel.ScalarAt(data, r.out, i))
		}
		records[words[0]] = append(records[words[0]], r)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func valuesByDType(records []record) (values [kernel.NumDTypes][]kernel.Scalar) {
	for _, r := range records {
		values[r.out] = r.results
	}
	return values
}

func TestOpsAreNumPys(t *testing.T) {
	records := golden(t)
	inputs := map[int][kernel.NumDTypes][]kernel.Scalar{1: valuesByDType(records["one"]), 2: valuesByDType(records["two"])}
	for _, op := range kernel.Ops() {
		if len(records[op.Name]) == 0 && !op.Internal {
			t.Errorf("%v is missing from testdata/golden.py", op)
		}
		for _, r := range records[op.Name] {
			sig, err := op.Resolve(r.in...)
			if (err != nil) != r.refused || err == nil && sig.Out != r.out {
				t.Errorf("%v of %v gives %v, %v; NumPy gives %v, refused: %v", op, r.in, sig.Out, err, r.out, r.refused)
				continue
			}
			for i, want := range r.results {
				args := make([]kernel.Scalar, op.Arity)
				for k, rest := op.Arity-1, i; k >= 0; k-- {
					values := inputs[op.Arity][r.in[k]]
					args[k], rest = values[rest%len(values)], rest/len(values)
				}
				if op == kernel.Pow && r.in[1].Kind() == kernel.KindSigned {
					args[1] = kernel.Int(max(0, args[1].Int64()))
				}
				if got := op.Eval(sig, args...); !devicetest.Agree(op, args, got, want) && !leftToTheProcessor(op, args) {
					t.Errorf("%v of %v %v is %v; NumPy gives %v", op, r.in, args, got, want)
				}
			}
		}
	}
}

// leftToTheProcessor reports whether NumPy's answer differs between machines: the choice between 0 and -0.
func leftToTheProcessor(op *kernel.Op, args []kernel.Scalar) bool {
	return (op == kernel.Maximum || op == kernel.Minimum) && args[0].Type.Kind() == kernel.KindFloat &&
		!args[0].Bool() && !args[1].Bool()
}

func TestMaximumPutsZeroAboveMinusZero(t *testing.T) {
	zero, minusZero := kernel.Float(0), kernel.Float(math.Copysign(0, -1))
	for _, args := range [][]kernel.Scalar{{zero, minusZero}, {minusZero, zero}} {
		if greater, lesser := eval(t, kernel.Maximum, args...), eval(t, kernel.Minimum, args...); greater != zero || lesser != minusZero {
			t.Errorf("of %v, the maximum is %v and the minimum %v", args, greater, lesser)
		}
	}
}

func TestCastsAreNumPys(t *testing.T) {
	records := golden(t)
	inputs := valuesByDType(records["one"])
	for _, r := range records["cast"] {
		for i, want := range r.results {
			if x := inputs[r.in[0]][i]; !devicetest.Same(x.Cast(r.out), want) {
				t.Errorf("%v of %v as %v is %v; NumPy gives %v", x, x.Type, r.out, x.Cast(r.out), want)
			}
		}
	}
}

func TestPromotionIsNumPys(t *testing.T) {
	records := golden(t)
	for _, r := range records["promote"] {
		where, err := kernel.Where.Resolve(kernel.Float32, r.in[0], r.in[1])
		if got := kernel.Promote(r.in[0], r.in[1]); got != r.out || err != nil || where.Out != r.out || where.In[0] != kernel.Bool {
			t.Errorf("%v promote to %v, and in Where to %v, %v; NumPy gives %v", r.in, got, where, err, r.out)
		}
	}
	for name, kinds := range map[string][]kernel.Kind{
		"weakBool": {kernel.KindBool}, "weakInt": {kernel.KindSigned, kernel.KindUnsigned},
		"weakFloat": {kernel.KindFloat}, "weakComplex": {kernel.KindComplex},
	} {
		for _, r := range records[name] {
			for _, kind := range kinds {
				if got := kernel.Weak(r.in[0], kind); got != r.out {
					t.Errorf("%s: %v gives %v; NumPy gives %v", name, r.in[0], got, r.out)
				}
			}
		}
	}
}

func eval(t *testing.T, op *kernel.Op, args ...kernel.Scalar) kernel.Scalar {
	t.Helper()
	types := make([]kernel.DType, len(args))
	for i, arg := range args {
		types[i] = arg.Type
	}
	sig, err := op.Resolve(types...)
	must(t, err)
	return op.Eval(sig, args...)
}

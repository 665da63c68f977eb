package oracle

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"testing"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// startJudge starts Python, and returns a function that says what is wrong with a run, or nothing.
func startJudge(t *testing.T) func(*run) string {
	named := os.Getenv("XREPL_TEST_PYTHON")
	ops, err := json.Marshal(table)
	if err != nil {
		t.Fatal(err)
	}
	python := exec.Command(cmp.Or(named, "python3"), "-B", "testdata/judge.py", string(ops))
	python.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1")
	if named != "" {
		python.Stderr = os.Stderr
	}
	in, _ := python.StdinPipe()
	out, _ := python.StdoutPipe()
	requests, answers := json.NewEncoder(in), json.NewDecoder(out)
	var version string
	if err = python.Start(); err == nil {
		t.Cleanup(func() { _, _ = in.Close(), python.Wait() })
		err = answers.Decode(&version)
	}
	if err != nil && named == "" && *programs == 0 {
		t.Skipf("python3 with NumPy 2 and ml_dtypes does not start (%v); XREPL_TEST_PYTHON names another", err)
	} else if err != nil {
		t.Fatalf("%s with NumPy 2 and ml_dtypes does not start (%v); XREPL_TEST_PYTHON names another", python.Args[0], err)
	}
	t.Log("NumPy", version)
	return func(r *run) (verdict string) {
		if r.crash != "" {
			return r.crash
		}
		if err := requests.Encode(r.trace); err != nil {
			t.Fatal(err)
		}
		if err := answers.Decode(&verdict); err != nil {
			t.Fatalf("Python has ended (%v) on\n%v", err, r)
		}
		return verdict
	}
}

// array is an array as Python gets it. Data is nil where only the shape and the dtype are to be compared.
type array struct {
	DType string `json:"dtype"`
	Shape []int  `json:"shape"`
	Data  []byte `json:"data"`
}

func encodeArray(a *xp.Array, read bool) array {
	e := array{DType: a.DType().String(), Shape: append([]int{}, a.Shape()...)}
	if read {
		e.Data = bytesOf(a.Values())
	}
	return e
}

func bytesOf(slice any) []byte {
	data, err := binary.Append([]byte{}, binary.LittleEndian, slice)
	if err != nil {
		panic(err)
	}
	return data
}

// encode returns a Go value in a form that JSON carries exactly.
func encode(value any) any {
	type tagged = map[string]any
	switch v := value.(type) {
	case variable:
		return tagged{"variable": v}
	case []variable:
		return tagged{"variables": v}
	case like:
		return tagged{"like": v}
	case source:
		return v.meaning
	case xp.DType:
		return tagged{"type": v.String()}
	case float64:
		return tagged{"float": fmt.Sprint(v)}
	case complex128:
		return tagged{"complex": []string{fmt.Sprint(real(v)), fmt.Sprint(imag(v))}}
	case []int:
		return encode(convert[int64](v))
	}
	if v := reflect.ValueOf(value); v.Kind() == reflect.Slice {
		return array{v.Type().Elem().Name(), []int{v.Len()}, bytesOf(value)}
	}
	return value
}

package oracle

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// variable names an array of a program.
type variable int

// source is an argument that cannot print itself as Go. Python gets its meaning, or nothing if that is nil.
type source struct {
	text           string
	value, meaning any
}

// step is one call. A method's receiver is its first argument.
type step struct {
	name    string
	method  bool
	args    []any
	results []variable // the names for the arrays that it returns
	read    bool       // whether they are read at once
}

// outcome is what a step did, as Python is told.
type outcome struct {
	Name    string       `json:"name"`
	Args    []any        `json:"args"`
	Blocks  [][]xp.Range `json:"blocks"` // of the first argument
	Parts   int          `json:"parts"`  // the number of blocks of all arguments
	Error   string       `json:"error"`
	Results []result     `json:"results"`
}

type result struct {
	Variable *variable `json:"variable"`
	Partial  bool      `json:"partial"`
	Value    any       `json:"value"`
}

// run is a program while it runs.
type run struct {
	steps  []step
	trace  []outcome
	arrays map[variable]*xp.Array
	faults map[string]any // functions that are called in place of the operations so named
	crash  string         // a panic that is no *xp.Error
}

func newRun(faults map[string]any) *run {
	return &run{arrays: map[variable]*xp.Array{}, faults: faults}
}

// operands returns the variables that s reads.
func (s step) operands() (all []variable) {
	for _, arg := range s.args {
		switch arg := arg.(type) {
		case variable:
			all = append(all, arg)
		case []variable:
			all = append(all, arg...)
		case like:
			all = append(all, variable(arg))
		}
	}
	return all
}

// like is xp.Like of a variable.
type like variable

// do runs a step, unless an operand of it was never made.
func (r *run) do(s step) {
	if r.crash != "" || slices.ContainsFunc(s.operands(), func(v variable) bool { return r.arrays[v] == nil }) {
		return
	}
	defer func() {
		if p := recover(); p != nil {
			r.crash = fmt.Sprintf("%s panics: %v\n%s", s.name, p, debug.Stack())
		}
	}()
	r.steps = append(r.steps, s)
	o := r.describe(s)
	var returned []any
	var failure error
	if err := xp.Try(func() { returned, failure = r.call(s) }); err != nil {
		failure = err
	}
	if failure != nil {
		o.Error, returned = failure.Error(), nil
	}
	for i, value := range returned {
		o.Results = append(o.Results, r.keep(s, i, value))
	}
	r.trace = append(r.trace, o)
}

func (r *run) describe(s step) outcome {
	o := outcome{Name: s.name, Args: []any{}, Results: []result{}}
	for _, arg := range s.args {
		if s, ok := arg.(source); !ok || s.meaning != nil {
			o.Args = append(o.Args, encode(arg))
		}
	}
	for i, v := range s.operands() {
		blocks := r.arrays[v].Blocks()
		o.Parts += len(blocks)
		if i == 0 && strings.Contains(s.name, "Block") {
			for _, b := range blocks {
				o.Blocks = append(o.Blocks, b.Ranges)
			}
		}
	}
	return o
}

// keep names the i-th value that a step returned, if it is an array.
func (r *run) keep(s step, i int, value any) result {
	a, ok := value.(*xp.Array)
	if !ok {
		return result{Value: encode(value)}
	}
	r.arrays[s.results[i]] = a
	partial := a.Mode() == xp.PartialSum
	read := s.read || a.DType() >= xp.Float16 && (partial || rounds(s.name, a.DType()))
	return result{&s.results[i], partial, encodeArray(a, read)}
}

// call makes the call, and returns its results in one flat list.
func (r *run) call(s step) (returned []any, err error) {
	f := reflect.ValueOf(functions[s.name])
	if fault, ok := r.faults[s.name]; ok {
		f = reflect.ValueOf(fault)
	} else if s.method {
		method, _ := reflect.TypeFor[*xp.Array]().MethodByName(s.name)
		f = method.Func
	}
	args := make([]reflect.Value, len(s.args))
	for i, arg := range s.args {
		if args[i] = reflect.ValueOf(r.resolve(arg)); arg == nil {
			args[i] = reflect.Zero(reflect.TypeFor[any]())
		}
	}
	for _, out := range f.Call(args) {
		switch value := out.Interface().(type) {
		case nil:
		case error:
			return nil, value
		case []*xp.Array:
			for _, a := range value {
				returned = append(returned, a)
			}
		default:
			returned = append(returned, value)
		}
	}
	return returned, nil
}

func (r *run) resolve(arg any) any {
	switch arg := arg.(type) {
	case variable:
		return r.arrays[arg]
	case like:
		return xp.Like(r.arrays[variable(arg)])
	case source:
		return arg.value
	case []variable:
		arrays := make([]*xp.Array, len(arg))
		for i, v := range arg {
			arrays[i] = r.arrays[v]
		}
		return arrays
	}
	return arg
}

// shrink drops each step without which the program still fails, and returns the rest and their failure.
func shrink(r *run, failure string, judge func(*run) string) (*run, string) {
	for i := len(r.steps) - 1; i >= 0; i = min(i, len(r.steps)) - 1 {
		shorter := newRun(r.faults)
		for _, s := range slices.Delete(slices.Clone(r.steps), i, i+1) {
			shorter.do(s)
		}
		if verdict := judge(shorter); verdict != "" {
			r, failure = shorter, verdict
		}
	}
	return r, failure
}

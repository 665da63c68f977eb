package interp

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"weak"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/printable"
	"github.com/xrepl-go/xrepl/internal/snapshot"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// quietHostBytes is the most host traffic that gets no line of its own: reading a sum is no news.
const quietHostBytes = 1 << 10

// maxFloatNesting ends the search for floats in a type such as "type T []T".
const maxFloatNesting = 32

// result is what a cell has to show.
type result struct {
	*Session
	source  syntax.Cell
	cell    *check.Cell
	output  string // "Out[3]"
	before  map[types.Object]sighting
	values  []reflect.Value // of the last expression, if it is shown
	traffic exchange.Stats
	shown   []Rich   // tables and the last expression
	lines   []string // about changes and traffic, which follow
}

// A sighting is a named array before a cell. It must not keep the array from being freed meanwhile.
type sighting struct {
	array weak.Pointer[engine.Array]
	shot  snapshot.Array
}

func (s *Session) survey() map[types.Object]sighting {
	seen := map[types.Object]sighting{}
	for _, named := range s.arrays(nil) {
		sighting := sighting{array: weak.Make(named.array)}
		if s.status {
			sighting.shot = stateOf(named.array)
		}
		seen[named.variable] = sighting
	}
	return seen
}

func (r *result) isNew(named namedArray) bool {
	return r.before[named.variable].array.Value() != named.array
}

// compute computes the arrays that the cell has named or is to show.
func (r *result) compute() error {
	for _, named := range r.arrays(r.cell.Names()) {
		if r.isNew(named) && !r.lazy {
			if err := named.array.Eval(); err != nil {
				return r.failure(named.variable, err)
			}
		}
	}
	if syntax.Silenced(r.source.Text) || r.script && !r.status {
		return nil
	}
	for _, variable := range r.cell.Values {
		value := r.linker.Value(variable)
		if value.Type() == reflect.TypeFor[error]() && value.IsNil() {
			continue
		}
		if array := arrayIn(value); array != nil {
			if err := array.Eval(); err != nil && !engine.IsLost(err) { // its table says what is lost
				return r.failure(variable, err)
			}
		}
		r.linker.Expose(variable.Type())
		r.values = append(r.values, value)
	}
	return nil
}

// failure places an error where the cell declared the variable, or else at the cell's start.
func (r *result) failure(variable types.Object, err error) error {
	at := token.Position{Filename: r.source.File, Line: r.source.Line}
	if _, earlier := r.before[variable]; !earlier || r.cell.Names()[variable.Name()] == variable {
		at = r.checker.Files.Position(variable.Pos())
	}
	return errorAt(at, err)
}

// describe works out the lines to show. It may call the user's String methods.
func (r *result) describe() error {
	reports := r.status && !syntax.Silenced(r.source.Text)
	var tabled []*engine.Array
	var changes []string
	if reports {
		var shown []namedArray
		shown, changes = r.compare()
		for _, named := range shown {
			if err := r.table(named.variable.Name(), named.array); err != nil {
				return r.failure(named.variable, err)
			}
			tabled = append(tabled, named.array)
		}
	}
	if err := r.showValues(tabled); err != nil {
		return r.failure(r.cell.Values[0], err)
	}
	r.lines = append(r.lines, changes...)
	if reports && (r.traffic.Moved > 0 || r.traffic.HostMoved > quietHostBytes) {
		r.lines = append(r.lines, display.Traffic(r.traffic.Moved, r.traffic.Between, r.traffic.HostMoved, r.style()))
	}
	return nil
}

// compare returns the arrays that the cell named or wrote, and a line for each other that changed state.
func (r *result) compare() (shown []namedArray, changes []string) {
	var writtenViews []namedArray
	for _, named := range r.arrays(r.cell.Names()) {
		before := r.before[named.variable].shot
		after := stateOf(named.array)
		written := !slices.EqualFunc(before.Blocks, after.Blocks, func(a, b snapshot.Block) bool { return a.Version == b.Version })
		switch {
		case r.isNew(named), written && !after.View:
			shown = append(shown, named)
		case written:
			writtenViews = append(writtenViews, named)
		default:
			changes = append(changes, display.Changes(named.variable.Name(), before, after, r.style()))
		}
	}
	for _, view := range writtenViews {
		if !slices.ContainsFunc(shown, func(named namedArray) bool { return named.array.SameBase(view.array) }) {
			shown = append(shown, view)
		}
	}
	return shown, changes
}

// table shows an array. One without a name is the cell's result.
func (r *result) table(name string, array *engine.Array) error {
	shot, err := array.Snapshot(display.Edge)
	if err != nil {
		return err
	}
	table := Rich{Text: display.Table(name, shot, r.style()), Result: name == ""}
	if r.options.Show != nil {
		table.HTML = display.HTMLTable(name, shot, r.style())
	}
	r.shown = append(r.shown, table)
	return nil
}

// writes reports whether the last expression is a call that writes to an array.
func (r *result) writes() bool {
	return r.cell.Last != nil && notation.Writes(r.cell.Last.Name())
}

// text returns a Go value as %v prints it, but for the digits of floats and of slices of them.
func (r *result) text(value reflect.Value) string {
	t := reflect.TypeOf(value.Interface())
	for depth := 0; t != nil && t.NumMethod() == 0 && r.decimals != nil && depth < maxFloatNesting; depth++ {
		switch t.Kind() {
		case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
			return fmt.Sprintf("%.*f", *r.decimals, value.Interface())
		case reflect.Slice, reflect.Array:
			t = t.Elem()
		default:
			t = nil
		}
	}
	return printable.Text(value.Interface())
}

// showValues shows the last expression, but no array whose table stands above already.
func (r *result) showValues(tabled []*engine.Array) error {
	label, prefix := r.output, r.output+": "
	if r.options.Show != nil || r.unnumbered {
		label, prefix = "", ""
	}
	var texts []string
	for _, value := range r.values {
		array := arrayIn(value)
		same := func(other *engine.Array) bool { return other == array || r.writes() && other.SameBase(array) }
		if array == nil {
			texts = append(texts, r.text(value))
		} else if !slices.ContainsFunc(tabled, same) {
			if err := r.table(label, array); err != nil {
				return err
			}
		}
	}
	if texts != nil {
		r.shown = append(r.shown, Rich{Text: prefix + strings.Join(texts, " "), Result: true})
	}
	return nil
}

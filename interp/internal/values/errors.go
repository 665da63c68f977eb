package values

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync"

	"github.com/xrepl-go/xrepl/interp/internal/symbols"
)

// The types behind errors.New and fmt.Errorf have no names that a checkpoint could use, so such an error is stored as
// its text and its cause. One that a package exports, such as io.EOF, is stored by name. Either way == holds afterwards.

// wrapper stands for an error that fmt.Errorf has made with %w.
type wrapper struct {
	text  string
	cause error
}

func (w *wrapper) Error() string { return w.text }
func (w *wrapper) Unwrap() error { return w.cause }

var plainErrors = map[reflect.Type]bool{
	reflect.TypeOf(io.EOF): true, reflect.TypeOf(fmt.Errorf("%w", io.EOF)): true, reflect.TypeFor[*wrapper](): true,
}

var exportedErrors = sync.OnceValue(func() map[string]error {
	named := map[string]error{}
	for _, path := range symbols.Paths() {
		for name, value := range symbols.Compiled(path).Values {
			if variable, ok := value.(*error); ok && plainErrors[reflect.TypeOf(*variable)] {
				named[path+"."+name] = *variable
			}
		}
	}
	return named
})

func plainError(v reflect.Value) (error, bool) { //nolint:revive // the error is a value here
	if !plainErrors[v.Type()] {
		return nil, false
	}
	return reflect.TypeAssert[error](v)
}

// error writes an error's number, and the first time also what it is.
func (e *encoder) error(err error) {
	if number, known := e.errors[err]; known {
		e.number(1 + number)
		return
	}
	exported := ""
	for name, candidate := range exportedErrors() {
		if candidate == err && name > exported { //nolint:errorlint // its identity is what counts
			exported = name
		}
	}
	e.number(0)
	e.text(exported)
	e.text(err.Error())
	e.stretch(variableStretch(reflect.ValueOf(new(errors.Unwrap(err))).Elem()))
	e.errors[err] = len(e.errors)
}

func (d *decoder) error() error {
	if n := d.below(len(d.errors) + 1); n > 0 {
		return d.errors[n-1]
	}
	err, w := exportedErrors()[d.text()], &wrapper{text: d.text()}
	d.stretch(variableStretch(reflect.ValueOf(&w.cause).Elem()))
	switch {
	case err != nil:
	case w.cause == nil:
		err = errors.New(w.text)
	default:
		err = w
	}
	d.errors = append(d.errors, err)
	return err
}

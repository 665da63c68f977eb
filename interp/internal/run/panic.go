package run

import (
	"fmt"
	"go/token"
	"reflect"
	"strings"
)

// Panic is a panic on its way through interpreted code.
type Panic struct {
	Value any
	At    *token.Position // in the user's code; nil until it has passed through some
}

// Error is the value as the Go runtime prints it, without the position.
func (p *Panic) Error() string { return fmt.Sprint(p.Value) }

// Unwrap returns the value if it is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

// Fault is a runtime.Error that the interpreter found.
type Fault string

func (f Fault) Error() string { return string(f) }

// RuntimeError makes Fault a runtime.Error.
func (Fault) RuntimeError() {}

// Faultf returns a fault that reads as the Go runtime's own.
func Faultf(format string, args ...any) Fault {
	return Fault("runtime error: " + fmt.Sprintf(format, args...))
}

// ErrNil is the fault of using a nil pointer, function or interface.
var ErrNil = Faultf("invalid memory address or nil pointer dereference")

// try returns f's panic as a *Panic or a stop, or else nil.
func try(f func()) (caught any) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *Panic, stop:
			caught = value
		default:
			caught = &Panic{Value: translate(value)}
		}
	}()
	f()
	return nil
}

// translate turns the panics of package reflect, through which yaegi works, into those of compiled Go.
func translate(value any) any {
	switch value := value.(type) {
	case *reflect.ValueError:
		if value.Kind == reflect.Invalid {
			return ErrNil
		}
	case string:
		if strings.HasPrefix(value, "reflect") && strings.HasSuffix(value, "call of nil function") {
			return ErrNil
		}
	}
	return value
}

func failure(caught any) error {
	if stopped, ok := caught.(stop); ok {
		return stopped.cause
	}
	err, _ := caught.(error)
	return err
}

package run

import (
	"fmt"
	"go/token"

	"github.com/xrepl-go/xrepl/internal/call"
)

// Panic is a panic on its way through interpreted code.
type Panic struct {
	Value any
	At    *token.Position // in the user's code; nil until it has passed through some

	escaped bool // from a goroutine, so that nothing can recover it
}

// Error is the value as the Go runtime prints it, without the position.
func (p *Panic) Error() string { return call.Text(p.Value) }

// Unwrap returns the value if it is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

// Fault is a runtime.Error that the interpreter found.
type Fault string

// Error returns the message as it is.
func (f Fault) Error() string { return string(f) }

// RuntimeError makes Fault a runtime.Error.
func (Fault) RuntimeError() {}

// Faultf returns a fault that reads as the Go runtime's own.
func Faultf(format string, args ...any) Fault {
	return Fault("runtime error: " + fmt.Sprintf(format, args...))
}

// ErrNil is the fault of using a nil pointer, function or interface.
var ErrNil = Faultf("invalid memory address or nil pointer dereference")

// Fatal is a fault that would end a compiled program at once. It cannot be recovered, and no
// deferred call is made.
type Fatal string

// Error returns the message as it is.
func (f Fatal) Error() string { return string(f) }

// try returns f's panic as a *Panic or a stop, or else nil.
func try(f func()) (caught any) {
	defer func() { caught = classify(recover()) }()
	f()
	return nil
}

func classify(recovered any) any {
	switch recovered.(type) {
	case nil, *Panic, stop:
		return recovered
	}
	return &Panic{Value: recovered}
}

func failure(caught any) error {
	if stopped, ok := caught.(stop); ok {
		return stopped.cause
	}
	err, _ := caught.(error)
	return err
}

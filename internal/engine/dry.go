package engine

import "errors"

// Why an operation cannot go on without values.
var (
	ErrNoValues    = errors.New("dry devices hold no values; to read some, run with --devices cpu or gpu")
	ErrDataDecides = errors.New("the data decides its traffic, and dry devices hold none; run it with --devices cpu or gpu")
)

// Dry reports whether the devices hold no values.
func (op *Op) Dry() bool { return op.fabric.Dry() }

// Unknown returns the error of an operation that needs what dry devices do not have.
func (op *Op) Unknown(why error) error { return why }

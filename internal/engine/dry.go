package engine

import (
	"errors"

	"github.com/xrepl-go/xrepl/internal/exchange"
)

// Unknown says why an operation cannot go on without values.
type Unknown struct {
	Reason string // "it reads values"
	Bound  string // what is known all the same, or ""
}

// Error gives the reason, and any bound.
func (u *Unknown) Error() string {
	text := u.Reason + ", and dry devices hold no values"
	if u.Bound != "" {
		text += " (" + u.Bound + ")"
	}
	return text + "; use --devices cpu or gpu for that"
}

// The usual reasons.
var (
	ErrNoValues    = &Unknown{Reason: "it reads the array"}
	ErrDataDecides = &Unknown{Reason: "the data decides its traffic"}
)

// Dry reports whether the devices hold no values.
func (op *Op) Dry() bool { return op.fabric.Dry() }

// refuseStream is Stream on dry devices. What would move is counted where the plan is what matters: in a rehearsal,
// and for bookkeeping, which the caller may be able to do without.
func (op *Op) refuseStream(a *Array, cargo exchange.Cargo) error {
	if process.rehearsal != nil || cargo == exchange.Overhead {
		if err := op.stream(a, cargo, nil, func(int, []byte) error { return nil }); err != nil {
			return err
		}
	}
	if cargo == exchange.Overhead {
		return ErrDataDecides
	}
	return ErrNoValues
}

// RefuseDry stands before a read of arrays that has effects of its own, such as a new file. It fails on dry devices, as Stream would.
func (op *Op) RefuseDry(arrays ...*Array) error {
	if !op.Dry() {
		return nil
	}
	for _, a := range arrays {
		if err := op.refuseStream(a, exchange.Elements); !errors.Is(err, ErrNoValues) {
			return err
		}
	}
	return ErrNoValues
}

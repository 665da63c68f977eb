package xarray

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
)

// String returns the values as NumPy prints them, elided when long. It computes a if it is Pending;
// otherwise it changes no state, and counts as no traffic.
func (a *Array) String() string { return a.text("") }

// Format prints the values as String does for %v and %s, and applies any other verb, such as %.2f, to each.
func (a *Array) Format(f fmt.State, verb rune) {
	format := fmt.FormatString(f, verb)
	if format == "%v" || format == "%+v" || format == "%#v" || verb == 's' {
		format = ""
	}
	var text string
	if err := Try(func() { text = a.text(format) }); err != nil {
		panic(unprintable{err})
	}
	_, _ = fmt.Fprint(f, text) // a Formatter has nobody to tell
}

// unprintable lets a failure, such as a full device, escape from package fmt. That recovers from a Formatter's
// panic and prints its value in place of the text, unless printing the value panics too.
type unprintable struct{ err error }

func (u unprintable) Format(fmt.State, rune) { panic(u.err) }

func (a *Array) text(format string) string {
	if a == nil {
		return "<nil>"
	}
	inner := a.inner("String")
	return must("String", func(op *engine.Op) (string, error) {
		excerpt, err := op.Excerpt(inner, display.Threshold, display.EdgeItems)
		if err != nil {
			return "", err
		}
		return display.Values(excerpt, format), nil
	})
}

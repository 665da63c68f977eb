package host

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/printable"
	"github.com/xrepl-go/xrepl/interp/internal/room"
)

// Guarded returns a compiled function such that it panics at the arguments with which it is known to end the process.
func Guarded(fullName string, function reflect.Value) reflect.Value {
	t := function.Type()
	var check func(in []reflect.Value) error
	switch {
	case allocations[fullName] != nil:
		check = func(in []reflect.Value) error { return room.For(allocations[fullName](in)) }
	case prints(fullName, t):
		check = func(in []reflect.Value) error { return checkOperands(in, strings.HasSuffix(fullName, "f")) }
	default:
		return function
	}
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		if err := check(in); err != nil {
			panic(fmt.Errorf("%s: %w", fullName, err))
		}
		return Apply(function, in)
	})
}

// allocations gives the bytes that a call asks for, for the functions that take a count.
var allocations = map[string]func(in []reflect.Value) float64{
	"strings.Repeat": repeated, "bytes.Repeat": repeated,
	"(*strings.Builder).Grow": grown, "(*bytes.Buffer).Grow": grown,
	"math/rand.Perm": permuted, "(*math/rand.Rand).Perm": permuted,
	"math/rand/v2.Perm": permuted, "(*math/rand/v2.Rand).Perm": permuted,
}

func repeated(in []reflect.Value) float64 { return float64(in[0].Len()) * float64(in[1].Int()) }
func grown(in []reflect.Value) float64    { return float64(in[1].Int()) }
func permuted(in []reflect.Value) float64 { return 8 * float64(in[len(in)-1].Int()) }

// prints reports whether a function of fmt or log formats its last arguments.
func prints(fullName string, t reflect.Type) bool {
	path, _, _ := strings.Cut(strings.TrimPrefix(fullName, "(*"), ".")
	return (path == "fmt" || path == "log") && t.IsVariadic() && !strings.Contains(strings.ToLower(fullName), "scan")
}

// checkOperands looks at the operands that are the last argument. If there is a format, it stands before them.
func checkOperands(in []reflect.Value, hasFormat bool) error {
	operands := in[len(in)-1].Interface().([]any)
	for i, operand := range operands {
		if err := printable.Check(operand); err != nil && (!hasFormat || follows(in[len(in)-2].String(), i, len(operands))) {
			return err
		}
	}
	return nil
}

// follows reports whether a format looks into operand i of n, which %T and %p do not.
func follows(format string, i, n int) bool {
	var asked probe
	operands := slices.Repeat([]any{0}, n)
	operands[i] = &asked
	fmt.Fprintf(io.Discard, format, operands...)
	return bool(asked)
}

// A probe notes that it was formatted.
type probe bool

func (p *probe) Format(fmt.State, rune) { *p = true }

func (p *probe) Error() string { return "" } // for %w

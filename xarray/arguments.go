package xarray

import (
	"errors"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/engine"
)

// argument unwraps an array among an operation's arguments, and refuses a constant of this package
// that would otherwise pass for a number.
func argument(name string, value any) any {
	switch v := value.(type) {
	case *Array:
		return v.inner(name)
	case DType, State, Mode:
		check(name, fmt.Errorf("%v is not a number, a slice or an array", v))
	case []*Array:
		check(name, errors.New("a slice of arrays is not an array; join them with Stack, Concat or FromBlocks"))
	}
	return value
}

// arguments is argument for each of several.
func arguments(name string, args []any) []any {
	inner := make([]any, len(args))
	for i, arg := range args {
		inner[i] = argument(name, arg)
	}
	return inner
}

// innerArrays returns the engine's arrays, and refuses a nil one. The error calls it noun.
func innerArrays(name, noun string, arrays []*Array) []*engine.Array {
	inner := make([]*engine.Array, len(arrays))
	for i, a := range arrays {
		if inner[i] = (*engine.Array)(a); inner[i].Check() != nil {
			check(name, fmt.Errorf("%s %d is nil", noun, i))
		}
	}
	return inner
}

// optional returns the one number that a variadic parameter may have, or else fallback.
func optional(name, what string, given []int, fallback int) int {
	if len(given) > 1 {
		check(name, fmt.Errorf("it takes one %s, not %v", what, given))
	}
	if len(given) == 0 {
		return fallback
	}
	return given[0]
}

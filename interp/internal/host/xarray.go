package host

import (
	"github.com/xrepl-go/xrepl/interp/internal/run"
	"github.com/xrepl-go/xrepl/xarray"
)

// IsArrayError reports whether a panic's value is that of a failed array operation.
func IsArrayError(value any) bool {
	_, ok := value.(*xarray.Error)
	return ok
}

// try is xarray.Try for interpreted code, whose panics come wrapped with their lines.
func try(f func()) error {
	return xarray.Try(func() {
		defer func() {
			caught := recover()
			if p, ok := caught.(*run.Panic); ok && IsArrayError(p.Value) {
				panic(p.Value)
			} else if caught != nil {
				panic(caught)
			}
		}()
		f()
	})
}

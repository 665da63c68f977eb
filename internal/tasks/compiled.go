package tasks

import (
	"fmt"
	"runtime"
	"strings"
)

// compiled is the Runner of compiled functions.
type compiled struct{}

// Go is the go statement.
func (compiled) Go(body func()) { go body() }

// Unwrap finds the place of a fault such as a nil pointer, whose text alone says little.
func (compiled) Unwrap(recovered any) (value any, at string) {
	if _, ok := recovered.(runtime.Error); !ok {
		return recovered, ""
	}
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	for panicked, more := false, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		inRuntime := strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/runtime/")
		if panicked && !inRuntime {
			return recovered, fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
		panicked = panicked || inRuntime
	}
	return recovered, ""
}

package run

import (
	"fmt"
	"go/token"
	"io"
	"reflect"
	"unsafe"

	"github.com/traefik/yaegi/interp"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
)

// Source is a lowered function.
type Source struct {
	// Text is a function's signature and body. Its first parameter is its frame, as an unsafe.Pointer.
	Text string
	// Symbols are what Text refers to as h.Name. A type is given as a nil pointer to it.
	Symbols map[string]reflect.Value
	// Marks are the lines of the marks in Text; see MarkType.
	Marks []*token.Position
	// Forwards says that the function only passes its call on, and with it the right to recover.
	Forwards bool
}

type mark struct{}

// MarkType returns a type such that converting the frame to it calls Frame.Mark with Marks[i].
// A conversion is the one operation that yaegi lets its host define, at a tenth of the cost of a call.
func MarkType(i int) reflect.Type {
	return reflect.PointerTo(reflect.ArrayOf(i, reflect.TypeFor[mark]()))
}

// Compile hands the function to a new yaegi interpreter.
func Compile(source Source) (*Code, error) {
	yaegi := interp.New(interp.Options{Stderr: io.Discard})
	err := yaegi.Use(interp.Exports{
		"h/h":                            source.Symbols,
		"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(conversions(source.Marks))},
	})
	if err != nil {
		return nil, err
	}
	if _, err := yaegi.Eval("package p\nimport \"h\"\nfunc F" + source.Text); err != nil {
		return nil, fmt.Errorf("yaegi: %w", err)
	}
	return &Code{body: rtype.Body(yaegi.Symbols("p")["p"]["F"]), forwards: source.Forwards}, nil
}

// conversions defines those to and from unsafe.Pointer, which yaegi lacks, and marks.
func conversions(marks []*token.Position) func(from, to reflect.Type) func(source, target reflect.Value) {
	return func(from, to reflect.Type) func(source, target reflect.Value) {
		if from.Kind() != reflect.UnsafePointer && to.Kind() != reflect.UnsafePointer {
			return nil
		}
		if to.Kind() == reflect.Pointer && to.Elem().Kind() == reflect.Array && to.Elem().Elem() == reflect.TypeFor[mark]() {
			at := marks[to.Elem().Len()]
			return func(frame, _ reflect.Value) { FrameOf(frame).Mark(at) }
		}
		return func(source, target reflect.Value) {
			*(*unsafe.Pointer)(unsafe.Pointer(target.UnsafeAddr())) = source.UnsafePointer()
		}
	}
}

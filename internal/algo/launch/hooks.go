package launch

import (
	"context"
	"fmt"
	"reflect"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/source"
	"github.com/xrepl-go/xrepl/internal/gokernel/translate"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Hooks are what an interpreter adds to a launch.
type Hooks struct {
	Find translate.Finder
	// Context stops a launch that waits for its verdict, which then fails with the context's cause.
	Context context.Context //nolint:containedctx // it travels through a call that has no parameter for it
	Check   bool            // whether the checker runs first
	// Before, if set, is called before a launch that has threads. What it is given lasts for that call, and has no Err.
	Before func(*Saved)
	// Failed, if set, is given a launch in which a thread has faulted, or the checker has found something.
	// Neither is called with the engine's lock held.
	Failed func(*Saved)
}

// Hooked stands for a function wherever one is launched. Any other function is a compiled program's.
type Hooked struct {
	F     any
	Hooks Hooks
}

// function is a translated function.
type function struct {
	Hooks
	kernel   *gokernel.Kernel
	captured []kernel.Scalar
}

func translated(kind gokernel.Kind, f any) (fn function, err error) {
	hooked, ok := f.(Hooked)
	if !ok {
		hooked = Hooked{f, Hooks{Find: source.Find, Context: context.Background()}}
	}
	value := reflect.ValueOf(hooked.F)
	if value.Kind() != reflect.Func {
		return fn, fmt.Errorf("the kernel must be a function, but is %s", describe(hooked.F))
	} else if value.IsNil() {
		return fn, fmt.Errorf("the kernel is a nil %T", hooked.F)
	}
	fn.Hooks = hooked.Hooks
	fn.kernel, fn.captured, err = translate.Kernel(kind, value, fn.Find)
	return fn, err
}

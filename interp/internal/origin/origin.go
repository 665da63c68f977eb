package origin

import (
	"fmt"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/gokernel/translate"
	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// Origin is what a function's code was made of. It does not change once it is linked.
type Origin struct {
	Source func() (*translate.Source, error) // the same at each call
	Unit   *check.Unit                       // nil for a method value or a method expression
	Method *types.Func                       // of a method value or a method expression
	// Captured names a closure's variables, in its order. A literal cannot see two of one name.
	Captured []string
	Bound    bool                         // whether it is a method value, which holds a copy of its receiver where a literal holds addresses
	Globals  map[*types.Var]reflect.Value // addresses
	Callees  map[*types.Func]*run.Func
	Methods  *Methods
}

// Methods holds all of a session's methods, since generic code may call one that it does not name.
type Methods struct{ slots sync.Map }

// Declare says where the code of a method lies.
func (m *Methods) Declare(method *types.Func, slot *run.Func) { m.slots.Store(method, slot) }

// Slot returns where the code of a method lies, or nil.
func (m *Methods) Slot(method *types.Func) *run.Func {
	found, _ := m.slots.Load(method)
	slot, _ := found.(*run.Func)
	return slot
}

// Forget takes back Declare.
func (m *Methods) Forget(method *types.Func) { m.slots.Delete(method) }

// Names holds a session's names for the debugger, which may run on any goroutine. A cell's package has only those that it mentions.
type Names struct {
	objects atomic.Pointer[map[string]types.Object]
}

// Lend makes a copy of the names known, until restore is called.
func (n *Names) Lend(names map[string]types.Object) (restore func()) {
	outer := n.objects.Swap(new(maps.Clone(names)))
	return func() { n.objects.Store(outer) }
}

// Lookup returns the object of a name while the names are lent, and else nil. It serves as translate.Source.Elsewhere.
func (n *Names) Lookup(name string) types.Object {
	if objects := n.objects.Load(); objects != nil {
		return (*objects)[name]
	}
	return nil
}

// function is a translate.Function.
type function struct {
	origin   *Origin
	source   *translate.Source
	captured []reflect.Value
}

func (f *function) Source() *translate.Source { return f.source }

func (f *function) Variable(v *types.Var) (reflect.Value, error) {
	if address, ok := f.origin.Globals[v]; ok {
		return address.Elem(), nil
	}
	switch at := slices.Index(f.origin.Captured, v.Name()); {
	case at < 0:
		return reflect.Value{}, fmt.Errorf("%s does not use %s", f.source.Name, v.Name())
	case f.origin.Bound:
		return f.captured[at], nil
	default:
		return f.captured[at].Elem(), nil
	}
}

func (f *function) Callee(callee *types.Func) (translate.Function, error) {
	callee = callee.Origin()
	if slot := f.origin.Callees[callee]; slot != nil {
		return open(&run.Closure{Func: slot})
	}
	if slot := f.origin.Methods.Slot(callee); slot != nil {
		return open(&run.Closure{Func: slot})
	}
	switch {
	case callee.Pkg() == nil || callee.Pkg().Path() != notation.SugarPath:
		return nil, errCompiled
	case strings.HasSuffix(callee.Name(), "Pow"):
		return nil, translate.Unwritten(notation.PowerInKernel)
	}
	return nil, translate.Unwritten(notation.ArrayInKernel)
}

package lower

import (
	"cmp"
	"go/types"
	"reflect"

	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/host"
	"github.com/xrepl-go/xrepl/interp/internal/mirror"
	"github.com/xrepl-go/xrepl/interp/internal/origin"
	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// Linker holds what a session's objects are at run time.
type Linker struct {
	// Postponed, unless nil, takes the deferred calls of the entries that are linked meanwhile.
	Postponed *run.Postponed
	// Names are what the debugger sees of the session.
	Names *origin.Names

	checker  *check.Checker
	machine  *run.Machine
	library  *host.Library
	types    mirror.Map
	globals  map[types.Object]reflect.Value // addresses
	funcs    map[types.Object]*run.Func
	generics map[*types.Func]*generic
	methods  *origin.Methods
	pinned   map[types.Object]bool // what generic code uses, which must outlive its name for later instances
	exposed  map[*types.Named]bool // see Expose
	called   map[string]bool       // the compiled packages that code has been linked to

	libraryFuncs map[*types.Func]reflect.Value // the func value of each compiled function that code has used as one
}

// NewLinker returns a linker for the units of one checker.
func NewLinker(checker *check.Checker, machine *run.Machine, library *host.Library) *Linker {
	return &Linker{
		checker: checker, machine: machine, library: library, Names: new(origin.Names),
		globals:  map[types.Object]reflect.Value{},
		funcs:    map[types.Object]*run.Func{},
		generics: map[*types.Func]*generic{},
		methods:  new(origin.Methods),
		pinned:   map[types.Object]bool{},
		exposed:  map[*types.Named]bool{},
		called:   map[string]bool{},

		libraryFuncs: map[*types.Func]reflect.Value{},
	}
}

// Value returns a global variable.
func (l *Linker) Value(variable types.Object) reflect.Value { return l.globals[variable].Elem() }

// Address returns a pointer to a global variable, or the zero Value if it is forgotten.
func (l *Linker) Address(variable types.Object) reflect.Value { return l.globals[variable] }

// Slot returns the place whose code leads to the latest declaration of a function or a method, or nil.
func (l *Linker) Slot(function *types.Func) *run.Func {
	if g := l.generics[function]; g != nil {
		return g.declared
	}
	return cmp.Or(l.funcs[function], l.methods.Slot(function))
}

// LibraryFunc returns the function of a compiled package that a func value is, or nil.
func (l *Linker) LibraryFunc(f reflect.Value) *types.Func {
	for function, value := range l.libraryFuncs {
		if rtype.Identity(value) == rtype.Identity(f) {
			return function
		}
	}
	return nil
}

// Checked returns the checker's type for a run-time type that linked code uses, or nil.
func (l *Linker) Checked(t reflect.Type) types.Type { return l.types.Checked(t) }

// Variables returns the global variables, with those that have lost their names but that a function still uses.
func (l *Linker) Variables() map[types.Object]reflect.Value {
	variables := map[types.Object]reflect.Value{}
	for object, address := range l.globals {
		variables[object] = address.Elem()
	}
	for _, function := range l.funcs {
		if made, ok := function.Origin().(*origin.Origin); ok && made != nil {
			for object, address := range made.Globals {
				variables[object] = address.Elem()
			}
		}
	}
	return variables
}

// Forget drops an object that has no name any more. Code that uses it still has it.
func (l *Linker) Forget(object types.Object) {
	if !l.pinned[object] {
		delete(l.globals, object)
		delete(l.funcs, object)
	}
	if _, ok := object.(*types.Func); ok && l.checker.Source(object.Pkg()) != nil && !l.instantiable(object.Pkg()) {
		l.forgetGeneric(object.Pkg())
	}
}

// instantiable reports whether later units may yet reach generic code of a cell's package. A value
// can lead to a type that has lost its name, but not to a function.
func (l *Linker) instantiable(pkg *types.Package) bool {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		_, isType := object.(*types.TypeName)
		if object.Pkg() == pkg && (isType || l.pinned[object] || l.checker.Names()[name] == object) {
			return true
		}
	}
	return false
}

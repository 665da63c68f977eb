package lower

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/host"
	"github.com/xrepl-go/xrepl/interp/internal/mirror"
	"github.com/xrepl-go/xrepl/interp/internal/run"
	"github.com/xrepl-go/xrepl/interp/internal/symbols"
)

// A body is a function on values. Its variadic arguments come as one slice.
type body = run.Body

func values(list ...reflect.Value) []reflect.Value { return list }

// callee returns a function as a body, and also as a value if it is compiled into xrepl.
func (k *link) callee(function *ssa.Function) (call body, compiled reflect.Value) {
	object, _ := function.Object().(*types.Func)
	switch {
	case k.slots[function] != nil, object == nil, forwards(function):
		return k.slot(function).Body(), compiled
	case function.Origin() != nil:
		return k.instance(function, object.Origin()), compiled
	case k.funcs[object] != nil:
		return k.funcs[object].Body(), compiled
	case mirror.Interpreted(object.Pkg()):
		return k.slot(function).Body(), compiled
	}
	compiled = k.adapt(k.compiledFunc(object), function.Signature)
	return func(in []reflect.Value) []reflect.Value { return host.Apply(compiled, in) }, compiled
}

// forwards reports whether go/ssa made the function to pass a call on to a method.
func forwards(function *ssa.Function) bool {
	kind, _, _ := strings.Cut(function.Synthetic, " ")
	return kind == "wrapper" || kind == "bound" || kind == "thunk"
}

// instance returns a generic function's instance: the host's version if there is one.
func (k *link) instance(function *ssa.Function, origin *types.Func) body {
	if g := k.generics[origin]; g != nil {
		return k.sharedSlot(g, function).Body()
	}
	instance := host.Instance{Signature: k.flatType(function.Signature)}
	for _, argument := range function.TypeArgs() {
		instance.Arguments = append(instance.Arguments, k.types.Type(argument))
	}
	if call := host.Generic(origin.FullName(), instance); call != nil {
		return func(in []reflect.Value) []reflect.Value { return call(snapshot(in)) }
	}
	if !mirror.Interpreted(origin.Pkg()) {
		refuse("the generic function "+origin.FullName(), "use one that is not generic, or compile the program with go build")
	}
	return k.slot(function).Body()
}

// flatType returns the type of a function that takes the receiver, if any, as its first parameter.
func (k *link) flatType(signature *types.Signature) reflect.Type {
	in := k.types.Tuple(signature.Params())
	if receiver := signature.Recv(); receiver != nil {
		in = slices.Insert(in, 0, k.types.Type(receiver.Type()))
	}
	return reflect.FuncOf(in, k.types.Tuple(signature.Results()), signature.Variadic())
}

func (k *link) compiledFunc(object *types.Func) reflect.Value {
	function, found := k.library.Func(object.FullName())
	if receiver := object.Signature().Recv(); !found && receiver != nil {
		var method reflect.Method
		method, found = k.types.Type(receiver.Type()).MethodByName(object.Name())
		function = method.Func
	} else if !found {
		function = reflect.ValueOf(symbols.Compiled(object.Pkg().Path()).Values[object.Name()])
		found = function.IsValid()
	}
	if !found {
		refuse(object.FullName(), "compile the program with go build instead")
	}
	k.called[object.Pkg().Path()] = true
	k.types.Meet(object.Type(), function.Type())
	return k.library.Contained(object.FullName(), k.library.Patient(host.Guarded(object.FullName(), function)))
}

// adapt gives a compiled function the session's version of its type. The two differ where it has an
// instance of a generic type, such as iter.Seq[string], of which the session makes its own.
func (k *link) adapt(function reflect.Value, signature *types.Signature) reflect.Value {
	wanted := k.flatType(signature)
	if function.Type() == wanted {
		return function
	}
	return reflect.MakeFunc(wanted, func(in []reflect.Value) []reflect.Value {
		for i := range in {
			in[i] = in[i].Convert(function.Type().In(i))
		}
		out := host.Apply(function, in)
		for i := range out {
			out[i] = out[i].Convert(wanted.Out(i))
		}
		return out
	})
}

// global returns the address of a package's variable.
func (k *link) global(object types.Object) reflect.Value {
	if address, ok := k.globals[object]; ok {
		return address
	}
	address, ok := k.library.Var(object.Pkg().Path() + "." + object.Name())
	if !ok {
		address = reflect.ValueOf(symbols.Compiled(object.Pkg().Path()).Values[object.Name()])
	}
	k.types.Meet(object.Type(), address.Type().Elem())
	return address
}

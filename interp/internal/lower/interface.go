package lower

import (
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/host"
	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// toInterface leaves interfaces with methods to reflect: yaegi would test and wrap the value itself.
func (f *function) toInterface(result, operand ssa.Value) {
	if f.userCode { // the embedded packages pass values only to package sort
		f.Expose(operand.Type())
	}
	if target := f.value(result); target.typ == reflect.TypeFor[any]() {
		f.assign(target, "%s", f.value(operand))
		return
	}
	f.compute(result, func(in []reflect.Value) reflect.Value { return in[0] }, f.value(operand))
}

func (f *function) typeAssert(i *ssa.TypeAssert) {
	results := f.results(i)
	out, wanted := typesOf(results), f.types.Type(i.AssertedType)
	f.helper(results, func(in []reflect.Value) []reflect.Value {
		v := in[0].Elem()
		if v.IsValid() && (v.Type() == wanted || wanted.Kind() == reflect.Interface && v.Type().Implements(wanted)) {
			return withOK(out, v, true)
		}
		if len(out) == 1 {
			panic(mismatch(in[0], wanted))
		}
		return withOK(out, reflect.Value{}, false)
	}, f.value(i.X))
}

// mismatch returns the runtime's own error for a failed assertion.
func mismatch(x reflect.Value, wanted reflect.Type) error {
	switch toInterface := wanted.Kind() == reflect.Interface; {
	case x.IsNil() && toInterface:
		return rtype.AssertionError(nil, nil, wanted, "")
	case x.IsNil():
		return rtype.AssertionError(x.Type(), nil, wanted, "")
	case toInterface:
		for method := range wanted.Methods() {
			if !x.Elem().Type().Implements(rtype.Interface("main", []rtype.Method{{Name: method.Name, Signature: method.Type}})) {
				return rtype.AssertionError(x.Type(), x.Elem().Type(), wanted, method.Name)
			}
		}
	}
	return rtype.AssertionError(x.Type(), x.Elem().Type(), wanted, "")
}

// invoke returns the call of a method on the value in an interface, which comes first.
func (k *link) invoke(face reflect.Type, name string) body {
	method, _ := face.MethodByName(name)
	replaced := k.library.Methods(name)
	return func(in []reflect.Value) []reflect.Value {
		if in[0].IsNil() {
			panic(run.ErrNil)
		}
		if call, ok := rtype.Lookup(in[0].Elem().Type(), name); ok {
			in[0] = in[0].Elem()
			return call(in)
		}
		if function, ok := replaced[in[0].Elem().Type()]; ok {
			in[0] = in[0].Elem()
			return host.Apply(function, in)
		}
		return host.Apply(in[0].Method(method.Index), in[1:])
	}
}

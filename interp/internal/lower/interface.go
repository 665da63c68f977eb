package lower

import (
	"fmt"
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
			panic(run.Fault("interface conversion: " + mismatch(in[0], wanted)))
		}
		return withOK(out, reflect.Value{}, false)
	}, f.value(i.X))
}

// mismatch words a failed assertion as the runtime does.
func mismatch(x reflect.Value, wanted reflect.Type) string {
	switch {
	case x.IsNil() && wanted.Kind() == reflect.Interface:
		return fmt.Sprintf("interface is nil, not %s", wanted)
	case x.IsNil():
		return fmt.Sprintf("%s is nil, not %s", x.Type(), wanted)
	}
	have := x.Elem().Type()
	if wanted.Kind() != reflect.Interface {
		text := fmt.Sprintf("%s is %s, not %s", x.Type(), have, wanted)
		if have.String() == wanted.String() {
			text += " (types from different scopes)"
		}
		return text
	}
	for method := range wanted.Methods() {
		if !have.Implements(rtype.Interface("main", []rtype.Method{{Name: method.Name, Signature: method.Type}})) {
			return fmt.Sprintf("%s is not %s: missing method %s", have, wanted, method.Name)
		}
	}
	return fmt.Sprintf("%s is not %s", have, wanted)
}

// invoke returns the call of a method on the value in an interface, which comes first.
func invoke(face reflect.Type, name string) body {
	method, _ := face.MethodByName(name)
	return func(in []reflect.Value) []reflect.Value {
		if in[0].IsNil() {
			panic(run.ErrNil)
		}
		if call, ok := rtype.Lookup(in[0].Elem().Type(), name); ok {
			in[0] = in[0].Elem()
			return call(in)
		}
		return host.Apply(in[0].Method(method.Index), in[1:])
	}
}

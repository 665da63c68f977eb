package host

import (
	"errors"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
)

// Instance is a generic function's type arguments, and its type with them.
type Instance struct {
	Arguments []reflect.Type
	Signature reflect.Type
}

type body = func(in []reflect.Value) []reflect.Value

// Generic returns the host's version of a generic function's instance, or nil if it has none.
func Generic(fullName string, instance Instance) func(in []reflect.Value) []reflect.Value {
	if instantiate := generics[fullName]; instantiate != nil {
		return instantiate(instance)
	}
	return nil
}

var generics = map[string]func(Instance) body{
	"errors.AsType":   asType,
	"iter.Pull":       pull,
	"iter.Pull2":      pull,
	"maps.Clone":      func(Instance) body { return cloneMap },
	"math/rand/v2.N":  randomBelow,
	"reflect.TypeFor": typeFor,
	"slices.Sort":     sortPlain,
	"slices.overlaps": func(Instance) body { return overlaps },
	"sync.OnceValue":  once,
	"sync.OnceValues": once,
}

func values(list ...reflect.Value) []reflect.Value { return list }

func asType(instance Instance) body {
	return func(in []reflect.Value) []reflect.Value {
		err, _ := in[0].Interface().(error)
		target := reflect.New(instance.Arguments[0])
		found := errors.As(err, target.Interface())
		return values(target.Elem(), reflect.ValueOf(found))
	}
}

func pull(instance Instance) body {
	return func(in []reflect.Value) []reflect.Value {
		next, stop := iter.Pull(func(yield func([]reflect.Value) bool) {
			in[0].Call(values(reflect.MakeFunc(in[0].Type().In(0), func(item []reflect.Value) []reflect.Value {
				return values(reflect.ValueOf(yield(item)))
			})))
		})
		typedNext := reflect.MakeFunc(instance.Signature.Out(0), func([]reflect.Value) []reflect.Value {
			item, ok := next()
			if !ok {
				for _, t := range instance.Arguments {
					item = append(item, reflect.Zero(t))
				}
			}
			return append(item, reflect.ValueOf(ok))
		})
		return values(typedNext, reflect.ValueOf(stop))
	}
}

func cloneMap(in []reflect.Value) []reflect.Value {
	if in[0].IsNil() {
		return in
	}
	clone := reflect.MakeMapWithSize(in[0].Type(), in[0].Len())
	for key, value := range in[0].Seq2() {
		clone.SetMapIndex(key, value)
	}
	return values(clone)
}

func randomBelow(instance Instance) body {
	return func(in []reflect.Value) []reflect.Value {
		if in[0].CanInt() {
			return values(reflect.ValueOf(rand.N(in[0].Int())).Convert(instance.Arguments[0]))
		}
		return values(reflect.ValueOf(rand.N(in[0].Uint())).Convert(instance.Arguments[0]))
	}
}

func typeFor(instance Instance) body {
	return func([]reflect.Value) []reflect.Value { return values(reflect.ValueOf(instance.Arguments[0])) }
}

// sortPlain sorts the commonest slices at compiled speed, and leaves the others to the embedded source.
func sortPlain(instance Instance) body {
	for _, sort := range []any{slices.Sort[[]int], slices.Sort[[]float64], slices.Sort[[]string]} {
		if compiled := reflect.ValueOf(sort); compiled.Type() == instance.Signature {
			return compiled.Call
		}
	}
	return nil
}

// overlaps is the one function in package slices that needs package unsafe.
func overlaps(in []reflect.Value) []reflect.Value {
	end := func(s reflect.Value) uintptr { return s.Pointer() + uintptr(s.Len())*s.Type().Elem().Size() }
	a, b := in[0], in[1]
	return values(reflect.ValueOf(max(a.Pointer(), b.Pointer()) < min(end(a), end(b))))
}

func once(Instance) body {
	return func(in []reflect.Value) []reflect.Value {
		get := sync.OnceValue(func() []reflect.Value { return in[0].Call(nil) })
		return values(reflect.MakeFunc(in[0].Type(), func([]reflect.Value) []reflect.Value { return get() }))
	}
}

package host

import (
	"cmp"
	"errors"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// Instance is a generic function's type arguments, and its type with them.
type Instance struct {
	Arguments []reflect.Type
	Signature reflect.Type
}

type body = run.Body

// Generic returns the host's version of a generic function's instance, or nil if it has none.
func Generic(fullName string, instance Instance) run.Body {
	if instantiate := generics[fullName]; instantiate != nil {
		return instantiate(instance)
	}
	return nil
}

var generics = map[string]func(Instance) body{
	"errors.AsType":      asType,
	"iter.Pull":          pull,
	"iter.Pull2":         pull,
	"math/rand/v2.N":     randomBelow,
	"reflect.TypeAssert": typeAssert,
	"reflect.TypeFor":    typeFor,
	"slices.Sort":        sortPlain,
	"sync.OnceValue":     once,
	"sync.OnceValues":    once,

	"(*sync/atomic.Pointer[T]).CompareAndSwap": onPointers((*atomic.Pointer[byte]).CompareAndSwap),
	"(*sync/atomic.Pointer[T]).Load":           onPointers((*atomic.Pointer[byte]).Load),
	"(*sync/atomic.Pointer[T]).Store":          onPointers((*atomic.Pointer[byte]).Store),
	"(*sync/atomic.Pointer[T]).Swap":           onPointers((*atomic.Pointer[byte]).Swap),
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

func typeAssert(instance Instance) body {
	return func(in []reflect.Value) []reflect.Value {
		held, result := reflect.ValueOf(in[0].Interface().(reflect.Value).Interface()), reflect.New(instance.Arguments[0]).Elem()
		t := result.Type()
		ok := held.IsValid() && (held.Type() == t || t.Kind() == reflect.Interface && held.Type().Implements(t))
		if ok {
			result.Set(held)
		}
		return values(result, reflect.ValueOf(ok))
	}
}

var sorts = map[reflect.Kind]func(reflect.Value){
	reflect.Int: sortAs[int], reflect.Int32: sortAs[int32], reflect.Int64: sortAs[int64],
	reflect.Uint8: sortAs[uint8], reflect.Uint32: sortAs[uint32], reflect.Uint64: sortAs[uint64],
	reflect.Float32: sortAs[float32], reflect.Float64: sortAs[float64], reflect.String: sortAs[string],
}

func sortAs[E cmp.Ordered](s reflect.Value) {
	slices.Sort(unsafe.Slice((*E)(s.UnsafePointer()), s.Len()))
}

// sortPlain sorts the commonest slices at compiled speed, and leaves the others to the embedded source.
func sortPlain(instance Instance) body {
	sort := sorts[instance.Arguments[1].Kind()]
	if sort == nil {
		return nil
	}
	return func(in []reflect.Value) []reflect.Value {
		sort(in[0])
		return nil
	}
}

// onPointers makes one instance of a function serve for all, where they differ only in what their pointers point to.
func onPointers(function any) func(Instance) body {
	compiled := reflect.ValueOf(function)
	return func(instance Instance) body {
		return func(in []reflect.Value) []reflect.Value {
			for n := range in {
				in[n] = reflect.NewAt(compiled.Type().In(n).Elem(), in[n].UnsafePointer())
			}
			out := compiled.Call(in)
			if len(out) > 0 && out[0].Kind() == reflect.Pointer {
				out[0] = reflect.NewAt(instance.Signature.Out(0).Elem(), out[0].UnsafePointer())
			}
			return out
		}
	}
}

func once(Instance) body {
	return func(in []reflect.Value) []reflect.Value {
		get := sync.OnceValue(func() []reflect.Value { return in[0].Call(nil) })
		return values(reflect.MakeFunc(in[0].Type(), func([]reflect.Value) []reflect.Value { return get() }))
	}
}

package lower

import (
	"fmt"
	"go/types"
	"io"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) callBuiltin(i *ssa.Call, callee *ssa.Builtin) {
	switch name := callee.Name(); name {
	case "ssa:deferstack":
		f.assign(f.value(i), "%s", frame)
	case "len", "cap":
		x := f.value(i.Call.Args[0])
		if x.typ.Kind() == reflect.Pointer {
			f.operands[i] = f.symbol(reflect.ValueOf(x.typ.Elem().Len()))
		} else {
			f.assign(f.value(i), "%s(%s)", name, x)
		}
	case "append":
		f.appendTo(i)
	case "delete", "clear":
		defer f.lockMap(i.Call.Args[0])()
		fallthrough
	default:
		call, args := f.prepare(&i.Call)
		f.helper(f.results(i), call, args...)
	}
}

func (f *function) builtin(callee *ssa.Builtin, args []operand) (body, []operand) {
	name := callee.Name()
	switch name {
	case "recover":
		return func(in []reflect.Value) []reflect.Value {
			recovered := run.FrameOf(in[0]).Recover()
			return values(reflect.ValueOf(&recovered).Elem())
		}, []operand{frame}
	case "print", "println":
		for _, arg := range args {
			if kind := arg.typ.Kind(); kind == reflect.Struct || kind == reflect.Array {
				refuse(name+" of a "+kind.String(), "use fmt.Println")
			}
		}
		stderr := f.library.Stderr()
		return effect(func(in []reflect.Value) { printValues(stderr, in, name == "println") }), args
	}
	if call := builtinEffects[name]; call != nil {
		return effect(call), args
	}
	call := builtinValues[name]
	if call == nil {
		refuse("the built-in function "+name, "compile the program with go build instead")
	}
	t := f.types.Type(callee.Type().(*types.Signature).Results().At(0).Type())
	return func(in []reflect.Value) []reflect.Value {
		result := call(in)
		if result.Type() != t {
			result = result.Convert(t)
		}
		return values(result)
	}, args
}

var builtinEffects = map[string]func(in []reflect.Value){
	"clear":  func(in []reflect.Value) { in[0].Clear() },
	"close":  func(in []reflect.Value) { in[0].Close() },
	"delete": func(in []reflect.Value) { in[0].SetMapIndex(in[1], reflect.Value{}) },
	"panic":  func(in []reflect.Value) { panicWith(in) },
}

var builtinValues = map[string]func(in []reflect.Value) reflect.Value{
	"append": func(in []reflect.Value) reflect.Value {
		if in[1].Kind() == reflect.String {
			in[1] = reflect.ValueOf([]byte(in[1].String()))
		}
		length := in[0].Len() + in[1].Len()
		if length < 0 || tooLarge(in[0].Type(), length) {
			panic(run.Faultf("growslice: len out of range"))
		}
		if length > in[0].Cap() {
			needRoom(in[0].Type().Elem().Size(), max(length, in[0].Cap()/4*5)) // as the runtime grows a large slice
		}
		return reflect.AppendSlice(in[0], in[1])
	},
	"copy":    func(in []reflect.Value) reflect.Value { return reflect.ValueOf(reflect.Copy(in[0], in[1])) },
	"complex": func(in []reflect.Value) reflect.Value { return reflect.ValueOf(complex(in[0].Float(), in[1].Float())) },
	"real":    func(in []reflect.Value) reflect.Value { return reflect.ValueOf(real(in[0].Complex())) },
	"imag":    func(in []reflect.Value) reflect.Value { return reflect.ValueOf(imag(in[0].Complex())) },
	"min":     func(in []reflect.Value) reflect.Value { return extreme(in, true) },
	"max":     func(in []reflect.Value) reflect.Value { return extreme(in, false) },
	"ssa:wrapnilchk": func(in []reflect.Value) reflect.Value {
		if in[0].IsNil() {
			panic(run.Fault(fmt.Sprintf("value method %s.%s called using nil *%s pointer", in[1], in[2], in[0].Type().Elem().Name())))
		}
		return in[0]
	},
}

func extreme(in []reflect.Value, least bool) reflect.Value {
	switch {
	case in[0].CanInt():
		return fold(in, reflect.Value.Int, least)
	case in[0].CanUint():
		return fold(in, reflect.Value.Uint, least)
	case in[0].CanFloat():
		return fold(in, reflect.Value.Float, least)
	}
	return fold(in, reflect.Value.String, least)
}

func fold[T int64 | uint64 | float64 | string](in []reflect.Value, get func(reflect.Value) T, least bool) reflect.Value {
	best := get(in[0])
	for _, v := range in[1:] {
		if least {
			best = min(best, get(v))
		} else {
			best = max(best, get(v))
		}
	}
	return reflect.ValueOf(best)
}

// printValues is print and println.
func printValues(w io.Writer, in []reflect.Value, line bool) {
	var texts []string
	for _, v := range in {
		texts = append(texts, printed(v))
	}
	if line {
		fmt.Fprintln(w, strings.Join(texts, " "))
	} else {
		fmt.Fprint(w, strings.Join(texts, ""))
	}
}

// printed formats a value as the runtime does, which calls none of its methods.
func printed(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	}
	switch v.Kind() {
	case reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case reflect.String:
		return v.String()
	case reflect.Slice:
		return fmt.Sprintf("[%d/%d]%#x", v.Len(), v.Cap(), v.Pointer())
	case reflect.Interface:
		words := (*[2]uintptr)(rtype.Address(&v))
		return fmt.Sprintf("(%#x,%#x)", words[0], words[1])
	}
	return fmt.Sprintf("%#x", v.Pointer())
}

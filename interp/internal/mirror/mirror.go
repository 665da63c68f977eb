package mirror

import (
	"fmt"
	"go/types"
	"reflect"
	"sync/atomic"
	"unsafe"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
)

// spareMethods is how many methods a type can gain in cells after its own.
const spareMethods = 64

// Map is the run-time types of one session. It is for one goroutine, which must set Local.
type Map struct {
	// Local describes a type that is declared in a function: that function's type arguments, and which
	// of the package's local types it is, from 1. For any other type, the number is 0.
	Local func(*types.TypeName) (arguments []types.Type, number int)

	known     typeutil.Map // to reflect.Type
	journal   []types.Type // added since the last Commit
	made      []Made
	committed int // of made
	handedOut int // of made

	met        map[types.Type]bool
	unexplored []pair
	discovered map[*types.Named]reflect.Type
}

// Made is a type that may have methods, which only the caller can give it.
type Made struct {
	Checked types.Type
	Runtime *rtype.Type
}

// Unknown is the panic for a compiled package's type that none of its exported names leads to.
type Unknown struct{ Type types.Type }

// NextMade returns a type that was made and has not been returned before.
func (m *Map) NextMade() (Made, bool) {
	if m.handedOut == len(m.made) {
		return Made{}, false
	}
	m.handedOut++
	return m.made[m.handedOut-1], true
}

// AllMade returns every type that was made.
func (m *Map) AllMade() []Made { return m.made }

// Commit keeps the types found so far.
func (m *Map) Commit() { m.journal, m.committed = nil, len(m.made) }

// Rollback forgets the types found since the last Commit, whose methods may be missing.
func (m *Map) Rollback() {
	for _, t := range m.journal {
		m.known.Delete(t)
	}
	m.journal, m.made, m.handedOut = nil, m.made[:m.committed], m.committed
}

// Type returns the run-time type of t, which has no free type parameter.
func (m *Map) Type(t types.Type) reflect.Type {
	t = types.Unalias(t)
	if basic, ok := t.(*types.Basic); ok {
		return basics[types.Default(basic).(*types.Basic).Kind()]
	}
	if known := m.known.At(t); known != nil {
		return known.(reflect.Type)
	}
	return m.remember(t, m.find(t))
}

// Checked undoes Type, for the types that it has been asked for. It returns nil for any other.
func (m *Map) Checked(runtime reflect.Type) (checked types.Type) {
	m.known.Iterate(func(t types.Type, known any) {
		if _, named := t.(*types.Named); known == runtime && named == (runtime.Name() != "") {
			checked = t
		}
	})
	return checked
}

// remember keeps the first answer for t: finding a recursive type may find it on the way.
func (m *Map) remember(t types.Type, found reflect.Type) reflect.Type {
	if known := m.known.At(t); known != nil {
		return known.(reflect.Type)
	}
	m.known.Set(t, found)
	m.journal = append(m.journal, t)
	return found
}

var basics = map[types.BasicKind]reflect.Type{
	types.Bool: reflect.TypeFor[bool](), types.String: reflect.TypeFor[string](),
	types.Int: reflect.TypeFor[int](), types.Uint: reflect.TypeFor[uint](),
	types.Int8: reflect.TypeFor[int8](), types.Uint8: reflect.TypeFor[uint8](),
	types.Int16: reflect.TypeFor[int16](), types.Uint16: reflect.TypeFor[uint16](),
	types.Int32: reflect.TypeFor[int32](), types.Uint32: reflect.TypeFor[uint32](),
	types.Int64: reflect.TypeFor[int64](), types.Uint64: reflect.TypeFor[uint64](),
	types.Float32: reflect.TypeFor[float32](), types.Complex64: reflect.TypeFor[complex64](),
	types.Float64: reflect.TypeFor[float64](), types.Complex128: reflect.TypeFor[complex128](),
	types.Uintptr: reflect.TypeFor[uintptr](), types.UnsafePointer: reflect.TypeFor[unsafe.Pointer](),
	types.UntypedNil: reflect.TypeFor[any](),
}

var directions = map[types.ChanDir]reflect.ChanDir{
	types.SendRecv: reflect.BothDir, types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir,
}

func (m *Map) find(t types.Type) reflect.Type {
	switch t := t.(type) {
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && pkg.Path() == "$ssa" {
			return m.Type(t.Underlying()) // an iterator, or a stack of deferred calls
		}
		// Of the compiled packages' generic types, those like iter.Seq have nothing to hide.
		_, function := t.Underlying().(*types.Signature)
		if Interpreted(t.Obj().Pkg()) || t.TypeArgs().Len() > 0 && function || isAtomicPointer(t) {
			return m.makeNamed(t)
		}
		if t.TypeArgs().Len() > 0 {
			panic(Unknown{t})
		}
		return m.compiled(t)
	case *types.Pointer:
		return reflect.PointerTo(m.Type(t.Elem()))
	case *types.Slice:
		return reflect.SliceOf(m.Type(t.Elem()))
	case *types.Array:
		return arrayOf(t.Len(), m.Type(t.Elem()))
	case *types.Map:
		return reflect.MapOf(m.Type(t.Key()), m.Type(t.Elem()))
	case *types.Chan:
		return reflect.ChanOf(directions[t.Dir()], m.Type(t.Elem()))
	case *types.Signature:
		return reflect.FuncOf(m.Tuple(t.Params()), m.Tuple(t.Results()), t.Variadic())
	case *types.Struct:
		found, made := m.makeStruct(t)
		if made != nil {
			m.made = append(m.made, Made{t, made})
		}
		return found
	case *types.Interface:
		return m.makeInterface(t)
	}
	panic(Unknown{t})
}

// Tuple returns the run-time types of parameters or results.
func (m *Map) Tuple(tuple *types.Tuple) []reflect.Type {
	var list []reflect.Type
	for v := range tuple.Variables() {
		list = append(list, m.Type(v.Type()))
	}
	return list
}

func (m *Map) makeNamed(t *types.Named) reflect.Type {
	text := t.Obj().Pkg().Name() + "." + t.Obj().Name() + m.arguments(t)
	if known := m.known.At(t); known != nil {
		return known.(reflect.Type)
	}
	made := rtype.Declare(rtype.Spec{
		Text: text, PkgPath: t.Obj().Pkg().Path(), Named: true, Layout: layout(t), Methods: methodRoom(t),
	})
	m.remember(t, made.Reflect())
	if isAtomicPointer(t) {
		made.Define(reflect.TypeFor[atomic.Pointer[byte]]())
	} else if fields, ok := t.Underlying().(*types.Struct); ok {
		underlying, _ := m.makeStruct(fields) // not by Type, which would ask for its methods too
		made.Define(underlying)
	} else {
		made.Define(m.Type(t.Underlying()))
	}
	if !types.IsInterface(t) {
		m.made = append(m.made, Made{t, made})
	}
	return made.Reflect()
}

// isAtomicPointer picks out a generic type whose instances all lie in memory in one way.
func isAtomicPointer(t *types.Named) bool {
	return t.Obj().Name() == "Pointer" && t.Obj().Pkg().Path() == "sync/atomic"
}

func methodRoom(t types.Type) int {
	return types.NewMethodSet(types.NewPointer(t)).Len() + spareMethods
}

// makeStruct also returns an rtype.Type if embedded fields may promote methods.
func (m *Map) makeStruct(t *types.Struct) (reflect.Type, *rtype.Type) {
	fields := make([]reflect.StructField, t.NumFields())
	embeds := false
	for i := range fields {
		field := t.Field(i)
		fields[i] = reflect.StructField{Name: field.Name(), Type: m.Type(field.Type()), Tag: reflect.StructTag(t.Tag(i)), Anonymous: field.Embedded()}
		if !field.Exported() {
			fields[i].PkgPath = field.Pkg().Path()
		}
		embeds = embeds || field.Embedded()
	}
	if !embeds {
		return structOf(fields), nil
	}
	made := rtype.Struct("main", fields, methodRoom(t))
	return made.Reflect(), made
}

func (m *Map) makeInterface(t *types.Interface) reflect.Type {
	if t.NumMethods() == 0 {
		return reflect.TypeFor[any]()
	}
	var methods []rtype.Method
	for method := range t.Methods() {
		methods = append(methods, rtype.Method{Name: method.Name(), Signature: m.Type(method.Type())})
	}
	return rtype.Interface("main", methods)
}

// layout returns a type that lies in memory as t does, and refers to no named type.
func layout(t types.Type) reflect.Type {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return basics[t.Kind()]
	case *types.Array:
		return arrayOf(t.Len(), layout(t.Elem()))
	case *types.Struct:
		fields := make([]reflect.StructField, t.NumFields())
		for i := range fields {
			fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: layout(t.Field(i).Type())}
		}
		return structOf(fields)
	case *types.Signature:
		parameters := make([]reflect.Type, t.Params().Len()+t.Results().Len())
		for i := range parameters {
			parameters[i] = basics[types.Int]
		}
		return reflect.FuncOf(parameters, nil, false)
	case *types.Interface:
		if t.NumMethods() == 0 {
			return reflect.TypeFor[any]()
		}
		return reflect.TypeFor[error]()
	case *types.Slice:
		return reflect.TypeFor[[]byte]()
	case *types.Map:
		return reflect.TypeFor[map[int]int]()
	case *types.Chan:
		return reflect.TypeFor[chan int]()
	}
	return reflect.TypeFor[*byte]()
}

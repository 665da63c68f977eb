package values

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/xarray"
)

// Namer gives numbers to what values refer to, or says why that cannot be saved.
type Namer interface {
	Type(reflect.Type) (int, error)
	Func(reflect.Value) (int, error) // it is addressable, and not nil
	Array(*engine.Array) (int, error)
}

// The first number of a pointer or a slice. Higher ones name a stretch.
const (
	isNil = iota
	isEmpty
	firstStretch
)

// The first number of an interface.
const (
	holdsValue = iota + 1
	holdsError
)

var arrayType = reflect.TypeFor[*xarray.Array]()

// encoder goes over the values twice. The first time it writes nothing, and only surveys them.
type encoder struct {
	survey
	names   Namer
	writing bool
	out     []byte
	merged  []stretch
	ranks   []int // the number in the file of each merged stretch
	errors  map[error]int
	depth   int
}

// Check returns why an addressable variable cannot be saved, if so. It shows names all that Encode would.
func Check(variable reflect.Value, names Namer) (err error) {
	defer catch(&err)
	surveyed([]reflect.Value{variable}, names)
	return nil
}

// Encode returns the values of addressable variables, and of all that they lead to.
func Encode(variables []reflect.Value, names Namer) (data []byte, err error) {
	defer catch(&err)
	e := surveyed(variables, names)
	e.writing, e.merged, e.errors = true, merge(e.found), map[error]int{}
	var all []stretch
	for _, v := range variables {
		all = append(all, variableStretch(v))
	}
	for _, s := range e.merged {
		if s.variable == 0 {
			all = append(all, s)
			s.variable = len(all)
		}
		e.ranks = append(e.ranks, s.variable-1)
	}
	e.number(len(all) - len(variables))
	for _, s := range all[len(variables):] {
		e.number(must(names.Type(s.element)), s.count)
	}
	e.number(len(e.maps))
	for _, m := range e.maps {
		e.number(must(names.Type(m.of)), m.count)
		all = append(all, m.keys, m.values)
	}
	for _, s := range all {
		e.stretch(s)
	}
	return e.out, nil
}

func surveyed(variables []reflect.Value, names Namer) *encoder {
	e := &encoder{names: names, errors: map[error]int{}, survey: survey{starts: map[ending]uintptr{}, numbers: map[unsafe.Pointer]int{}}}
	for i, v := range variables {
		s := variableStretch(v)
		s.variable = i + 1
		e.add(s)
	}
	for len(e.queue) > 0 {
		next := e.queue[0]
		e.queue = e.queue[1:]
		e.stretch(next)
	}
	return e
}

func (e *encoder) number(numbers ...int) {
	for _, n := range numbers {
		if e.writing {
			e.out = binary.AppendUvarint(e.out, uint64(n))
		}
	}
}

func (e *encoder) text(text string) {
	if e.number(len(text)); e.writing {
		e.out = append(e.out, text...)
	}
}

func (e *encoder) stretch(s stretch) {
	switch {
	case s.size() == 0:
	case !isNumeric(s.element):
		for i := range s.count {
			e.value(s.from(i))
		}
	case e.writing:
		e.out = append(e.out, s.bytes()...)
	}
}

// value writes the first element of a stretch.
func (e *encoder) value(s stretch) {
	switch t := s.element; {
	case t.Kind() == reflect.String:
		e.text(*(*string)(s.address))
	case isOwnStruct(t):
		for _, field := range fieldsOf(t) {
			e.stretch(s.field(field))
		}
	case isZero(s):
		e.number(isNil)
	default:
		e.nonzero(s)
	}
}

// nonzero is value for the types that start with a number, which is 0 only for their zero value.
func (e *encoder) nonzero(s stretch) {
	v, t := s.first(), s.element
	switch _, known := library[t]; {
	case known:
		e.number(1)
		e.text(must(library[t].save(s.address)))
	case t == arrayType:
		e.number(1 + must(e.names.Array(*(**engine.Array)(s.address))))
	case t.Kind() == reflect.Struct:
		e.compiledStruct(s)
	case t.Kind() == reflect.Pointer:
		e.reference(stretchOf(v.UnsafePointer(), t.Elem(), 1))
	case t.Kind() == reflect.Slice:
		e.reference(stretchOf(v.UnsafePointer(), t.Elem(), v.Cap()))
		e.number(v.Len(), v.Cap())
	case t.Kind() == reflect.Map:
		e.mapping(v)
	case t.Kind() == reflect.Func:
		e.number(1 + must(e.names.Func(v)))
	case t.Kind() == reflect.Interface:
		e.dynamic(v.Elem())
	default:
		fail(refusal(t))
	}
}

// isZero is stricter than reflect's IsZero, which takes -0 for 0.
func isZero(s stretch) bool {
	for _, b := range unsafe.Slice((*byte)(s.address), s.element.Size()) {
		if b != 0 {
			return false
		}
	}
	return true
}

// compiledStruct writes fields by name, since a later Go may have more of them.
func (e *encoder) compiledStruct(s stretch) {
	e.number(s.element.NumField())
	for _, field := range fieldsOf(s.element) {
		if !isStored(s.element, field) {
			fail(refusal(s.element))
		}
		e.text(field.Name)
		e.stretch(s.field(field))
	}
}

// reference writes the way to a stretch.
func (e *encoder) reference(target stretch) {
	if target.size() == 0 {
		e.number(isEmpty)
		return
	}
	if !e.writing {
		must(e.names.Type(target.element))
		e.add(target)
		return
	}
	i := holder(e.merged, target)
	e.number(firstStretch + e.ranks[i])
	for within := e.merged[i]; ; {
		index := int((target.start() - within.start()) / within.element.Size())
		e.number(index)
		if within = within.from(index); within.address == target.address && alike(within.element, target.element) {
			e.text("")
			return
		}
		field := fieldAt(within.element, target.start()-within.start())
		e.text(field.Name)
		within = within.field(field)
	}
}

func fieldAt(t reflect.Type, offset uintptr) reflect.StructField {
	for _, field := range fieldsOf(t) {
		if field.Offset <= offset && offset < field.Offset+field.Type.Size() {
			return field
		}
	}
	panic(failure{ErrChanged})
}

func (e *encoder) mapping(m reflect.Value) {
	if _, known := e.numbers[m.UnsafePointer()]; e.writing && !known {
		fail(ErrChanged)
	}
	must(e.names.Type(m.Type()))
	e.number(1 + e.addMap(m))
}

// dynamic writes what an interface holds.
func (e *encoder) dynamic(v reflect.Value) {
	if e.depth++; e.depth > maxDepth {
		fail(fmt.Errorf("it has interfaces nested more than %d deep", maxDepth))
	}
	defer func() { e.depth-- }()
	if err, ok := plainError(v); ok {
		e.number(holdsError)
		e.error(err)
		return
	}
	own := reflect.New(v.Type()).Elem()
	own.Set(v)
	e.number(holdsValue, must(e.names.Type(v.Type())))
	e.stretch(variableStretch(own))
}

func refusal(t reflect.Type) error {
	switch name := t.String(); {
	case t.Kind() == reflect.Chan:
		return errors.New("it holds a channel")
	case name == "os.File":
		return errors.New("it holds an open file")
	case name == "xarray.Task":
		return errors.New("it holds a task")
	default:
		return fmt.Errorf("it holds the private state of %s", name)
	}
}

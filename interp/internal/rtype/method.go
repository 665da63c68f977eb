package rtype

import (
	"cmp"
	"errors"
	"go/token"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// Method is one member of a method set.
type Method struct {
	Name      string
	Signature reflect.Type // without the receiver
	// Body takes the receiver first, and variadic arguments as one slice.
	Body func([]reflect.Value) []reflect.Value
}

// The errors of a type, and of the process, that has no room for more methods.
var (
	errTypeFull    = errors.New("adding so many methods to a type")
	errProcessFull = errors.New("declaring more than about 8000 methods in one session")
)

type methodKey struct {
	typ  reflect.Type
	name string
}

// bodies serves Lookup, since reflect calls no unexported method.
var bodies sync.Map

// Lookup returns the body of a method that SetMethods gave to a type.
func Lookup(receiver reflect.Type, name string) (func([]reflect.Value) []reflect.Value, bool) {
	body, ok := bodies.Load(methodKey{receiver, name})
	if !ok {
		return nil, false
	}
	return body.(func([]reflect.Value) []reflect.Value), true
}

// SetMethods replaces the method sets of the type and of its pointer type, which includes the former.
func (t *Type) SetMethods(ofValue, ofPointer []Method) error {
	if len(ofPointer) > t.room {
		return errTypeFull
	}
	pointerTable, err := t.table(t.pointer, ofPointer)
	if err != nil {
		return err
	}
	valueTable, err := t.table(t.value, ofValue)
	if err != nil {
		return err
	}
	ofValue, ofPointer = sorted(ofValue), sorted(ofPointer)
	if t.value.flags&flagDirect == 0 {
		// The interface holds an address, so calls through it are calls on the pointer type.
		for i, m := range ofValue {
			at := slices.IndexFunc(ofPointer, func(p Method) bool { return p.Name == m.Name })
			valueTable[i].viaInterface = pointerTable[at].direct
		}
	}
	used := t.answers != nil
	if !used && t.room > 0 {
		t.answers = [][]*itab{reserveAnswers(t.value), reserveAnswers(t.pointer)}
	}
	install(t.value, ofValue, valueTable)
	install(t.pointer, ofPointer, pointerTable)
	for _, answers := range t.answers {
		correct(answers, used)
	}
	return nil
}

// SaveMethods returns a function that puts back the method sets as they are now.
func (t *Type) SaveMethods() (restore func()) {
	value, pointer := t.value.uncommon(), t.pointer.uncommon()
	oldValue, oldPointer := *value, *pointer
	ofValue, ofPointer := slices.Clone(value.methods()), slices.Clone(pointer.methods())
	return func() {
		*value, *pointer = oldValue, oldPointer
		copy(value.methods(), ofValue)
		copy(pointer.methods(), ofPointer)
		for _, answers := range t.answers {
			correct(answers, true)
		}
	}
}

func (t *Type) table(receiver *header, methods []Method) ([]method, error) {
	var entries []method
	for _, m := range sorted(methods) {
		in := slices.AppendSeq([]reflect.Type{receiver.reflected()}, m.Signature.Ins())
		signature := reflect.FuncOf(in, slices.Collect(m.Signature.Outs()), m.Signature.IsVariadic())
		code, err := t.entryPoint(methodKey{signature, m.Name}, reflect.MakeFunc(signature, m.Body).Interface())
		if err != nil {
			return nil, err
		}
		entries = append(entries, method{nameOffset(m.Name), typeOffset(m.Signature), code, code})
	}
	return entries, nil
}

func install(h *header, methods []Method, entries []method) {
	u := h.uncommon()
	copy(unsafe.Slice(u.firstMethod(), len(entries)), entries)
	u.count, u.exported = uint16(len(methods)), 0
	for _, m := range methods {
		if token.IsExported(m.Name) {
			u.exported++
		}
		bodies.Store(methodKey{h.reflected(), m.Name}, m.Body)
	}
}

// sorted puts methods in the runtime's order: the exported ones first, and then by name.
func sorted(methods []Method) []Method {
	rank := func(m Method) int {
		if token.IsExported(m.Name) {
			return 0
		}
		return 1
	}
	return slices.SortedFunc(slices.Values(methods), func(a, b Method) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name, b.Name))
	})
}

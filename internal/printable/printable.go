package printable

import (
	"errors"
	"fmt"
	"reflect"
)

// maxNesting is far below the depth at which fmt overflows the stack.
const maxNesting = 100_000

var (
	errCycle   = errors.New("the value has a cycle")
	errTooDeep = fmt.Errorf("the value is nested more than %d deep", maxNesting)
)

// A descent follows a value as fmt's %v does. It holds the maps and slices that it is inside.
type descent map[container]bool

type container struct {
	of      reflect.Type
	address uintptr
	length  int
}

// Check returns an error for an operand that fmt would never finish.
func Check(operand any) error {
	value, wrapped := operand.(reflect.Value)
	if !wrapped {
		value = reflect.ValueOf(operand)
	}
	return descent{}.follow(value, 0)
}

// Text is fmt.Sprint, but gives a note in place of an operand that Check refuses.
func Text(operand any) string {
	if err := Check(operand); err != nil {
		return "(not shown: " + err.Error() + ")"
	}
	return fmt.Sprint(operand)
}

func (d descent) follow(value reflect.Value, depth int) (err error) {
	if !value.IsValid() || !nests(value.Type()) || printsItself(value) {
		return nil
	}
	if depth > maxNesting {
		return errTooDeep
	}
	if kind := value.Kind(); kind == reflect.Map || kind == reflect.Slice {
		this := container{value.Type(), value.Pointer(), value.Len()}
		if d[this] {
			return errCycle
		}
		d[this] = true
		defer delete(d, this)
	}
	switch value.Kind() {
	case reflect.Pointer:
		if depth == 0 && value.Elem().Kind() != reflect.Interface { // any other prints as an address
			err = d.follow(value.Elem(), depth+1)
		}
	case reflect.Interface:
		err = d.follow(value.Elem(), depth+1)
	case reflect.Struct:
		for i := 0; err == nil && i < value.NumField(); i++ {
			err = d.follow(value.Field(i), depth+1)
		}
	case reflect.Map:
		for entries := value.MapRange(); err == nil && entries.Next(); { // no key holds a map or a slice
			err = d.follow(entries.Value(), depth+1)
		}
	case reflect.Slice, reflect.Array:
		for i := 0; err == nil && i < value.Len() && nests(value.Type().Elem()); i++ {
			err = d.follow(value.Index(i), depth+1)
		}
	}
	return err
}

func nests(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Struct, reflect.Map, reflect.Slice, reflect.Array:
		return true
	}
	return false
}

func printsItself(value reflect.Value) bool {
	if !value.CanInterface() {
		return false
	}
	switch value.Interface().(type) {
	case fmt.Formatter, fmt.Stringer, error:
		return true
	}
	return false
}

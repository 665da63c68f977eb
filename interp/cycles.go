package interp

import (
	"fmt"
	"reflect"
)

// maxShownNesting is far below the depth at which fmt overflows the stack, which nothing recovers from.
const maxShownNesting = 100_000

// A descent follows a value as fmt's %v does. It holds the maps and slices that it is inside.
type descent map[container]bool

type container struct {
	of      reflect.Type
	address uintptr
	length  int
}

// unprintable returns a note to show in place of a value that fmt would never finish, and else "".
func unprintable(operand any) string {
	value, wrapped := operand.(reflect.Value)
	if !wrapped {
		value = reflect.ValueOf(operand)
	}
	if why := (descent{}).follow(value, 0); why != "" {
		return "(not shown: the value " + why + ")"
	}
	return ""
}

func (d descent) follow(value reflect.Value, depth int) (why string) {
	if !value.IsValid() || !nests(value.Type()) || printsItself(value) {
		return ""
	}
	if depth > maxShownNesting {
		return "is nested too deeply"
	}
	if kind := value.Kind(); kind == reflect.Map || kind == reflect.Slice {
		this := container{value.Type(), value.Pointer(), value.Len()}
		if d[this] {
			return "has a cycle"
		}
		d[this] = true
		defer delete(d, this)
	}
	switch value.Kind() {
	case reflect.Pointer:
		if depth == 0 && value.Elem().Kind() != reflect.Interface { // any other prints as an address
			why = d.follow(value.Elem(), depth+1)
		}
	case reflect.Interface:
		why = d.follow(value.Elem(), depth+1)
	case reflect.Struct:
		for i := 0; why == "" && i < value.NumField(); i++ {
			why = d.follow(value.Field(i), depth+1)
		}
	case reflect.Map:
		for entries := value.MapRange(); why == "" && entries.Next(); { // no key holds a map or a slice
			why = d.follow(entries.Value(), depth+1)
		}
	case reflect.Slice, reflect.Array:
		for i := 0; why == "" && i < value.Len(); i++ {
			why = d.follow(value.Index(i), depth+1)
		}
	}
	return why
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

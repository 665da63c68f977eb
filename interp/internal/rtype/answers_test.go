package rtype

import (
	"fmt"
	"reflect"
	"testing"
)

func TestCompiledCodeSeesMethodsThatComeLate(t *testing.T) {
	made := Declare(Spec{Text: "main.T", PkgPath: "main", Named: true, Layout: reflect.TypeFor[int](), Methods: 4})
	if err := made.SetMethods(nil, nil); err != nil {
		t.Fatal(err)
	}
	value := reflect.Zero(made.Reflect()).Interface()
	var methods []Method
	for _, step := range []struct{ method, want string }{
		{"", `0 0`},
		{"String", `String 0`},
		{"Error", `Error 0`},
		{"GoString", `Error GoString`},
	} {
		results, signature := []reflect.Value{reflect.ValueOf(step.method)}, reflect.TypeFor[func() string]()
		if step.method != "" {
			methods = append(methods, Method{step.method, signature, func([]reflect.Value) []reflect.Value { return results }})
		}
		if err := made.SetMethods(methods, methods); err != nil {
			t.Fatal(err)
		}
		// A site caches about one answer in a thousand, and fewer as its cache grows.
		for range 30_000 {
			if got := fmt.Sprintf("%v %#[1]v", value); got != step.want {
				t.Fatalf("with %q: got %s, want %s", step.method, got, step.want)
			}
		}
	}
}

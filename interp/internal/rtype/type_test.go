package rtype

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"testing"
)

type (
	namedInt   int
	namedArray [3]*int
	namedChan  <-chan int
	namedFunc  func(int, ...string) error
	namedMap   map[string]int
	namedSlice []byte
	namedFace  interface{ Close() error }
)

// A compiled type keeps its package path in its uncommon part, so finding it there proves the sizes in abi.go.
func TestDescriptorsAreLaidOutAsTheRuntimeLaysThemOut(t *testing.T) {
	want := headerOf(reflect.TypeFor[namedInt]()).uncommon().pkgPath
	for _, typ := range []reflect.Type{
		reflect.TypeFor[namedArray](), reflect.TypeFor[namedChan](), reflect.TypeFor[namedFunc](), reflect.TypeFor[namedMap](),
		reflect.TypeFor[namedSlice](), reflect.TypeFor[namedFace](), reflect.TypeFor[Spec](),
	} {
		if got := headerOf(typ).uncommon().pkgPath; got != want {
			t.Errorf("%v: package path at %d, want %d", typ, got, want)
		}
		made := Declare(Spec{Text: "main.T", PkgPath: "main", Named: true, Layout: typ}).Reflect()
		if made.Name() != "T" || made.PkgPath() != "main" || made.Size() != typ.Size() || !made.ConvertibleTo(typ) {
			t.Errorf("%v: made %v in %q, of %d bytes", typ, made, made.PkgPath(), made.Size())
		}
	}
}

func TestCompiledCodeCallsMadeMethods(t *testing.T) {
	// An interface holds the address of the first two, and the last itself.
	for _, value := range []any{2.5, [4]string{"a", "b"}, map[int]int{1: 2}} {
		layout := reflect.TypeOf(value)
		made := Declare(Spec{Text: "main.T", PkgPath: "main", Named: true, Layout: layout, Methods: 1})
		methods := []Method{{"String", reflect.TypeFor[func() string](), func(in []reflect.Value) []reflect.Value {
			runtime.GC()
			return []reflect.Value{reflect.ValueOf(fmt.Sprint("<", reflect.Indirect(in[0]).Convert(layout).Interface(), ">"))}
		}}}
		if err := made.SetMethods(methods, methods); err != nil {
			t.Fatal(err)
		}
		pointer := reflect.New(made.Reflect())
		pointer.Elem().Set(reflect.ValueOf(value).Convert(made.Reflect()))
		got := fmt.Sprintf("%v %v %[1]T %[2]T", pointer.Elem().Interface(), pointer.Interface())
		if want := fmt.Sprintf("<%v> <%[1]v> main.T *main.T", value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		face := Interface("main", methods)
		if !made.Reflect().Implements(face) || layout.Implements(face) {
			t.Errorf("%v has the wrong implementations", face)
		}
	}
}

func TestARecursiveStructPromotesItsEmbeddedFields(t *testing.T) {
	type Base struct{ ID int }
	node := Declare(Spec{Text: "main.node", PkgPath: "main", Named: true, Layout: reflect.TypeFor[struct {
		A int
		B *byte
	}]()})
	node.Define(Struct("main", []reflect.StructField{
		{Name: "Base", Type: reflect.TypeFor[Base](), Anonymous: true},
		{Name: "Next", Type: reflect.PointerTo(node.Reflect()), Tag: `json:"next"`},
	}, 0).Reflect())

	const text = `{"ID":1,"next":{"ID":2,"next":null}}`
	list := reflect.New(node.Reflect()).Interface()
	if err := json.Unmarshal([]byte(text), list); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(list); string(got) != text {
		t.Errorf("got %s, %v, want %s", got, err, text)
	}
}

func TestBodyIsWhatMakeFuncWasGiven(t *testing.T) {
	double := reflect.MakeFunc(reflect.TypeFor[func(int) int](), func(in []reflect.Value) []reflect.Value {
		return []reflect.Value{reflect.ValueOf(2 * int(in[0].Int()))}
	})
	variable := reflect.New(double.Type()).Elem()
	variable.Set(double)
	if got := Body(Address(&variable))([]reflect.Value{reflect.ValueOf(21)})[0].Int(); got != 42 {
		t.Errorf("got %d, want 42", got)
	}
}

func TestSnapshotsAndMoversCopyWholeValues(t *testing.T) {
	for _, want := range []any{true, int16(-2), float32(1.5), -1, "text", []int{1}, new(int), [3]any{1, "b"}, struct{}{}} {
		from, to := reflect.New(reflect.TypeOf(want)).Elem(), reflect.New(reflect.TypeOf(want)).Elem()
		from.Set(reflect.ValueOf(want))
		MoverOf(from.Type())(Address(&to), Address(&from))
		copied := Snapshot(from)
		from.SetZero()
		if !reflect.DeepEqual(to.Interface(), want) || !reflect.DeepEqual(copied.Interface(), want) {
			t.Errorf("moved %v and copied %v, want %v", to, copied, want)
		}
	}
}

func TestAGoroutineKnowsItsStack(t *testing.T) {
	var below func(calls int) uintptr
	below = func(calls int) uintptr {
		if calls == 0 {
			return Current().StackInUse()
		}
		return below(calls - 1)
	}
	if shallow, deep := below(0), below(10_000); shallow > 8<<10 || deep < 160_000 || deep > 4<<20 {
		t.Errorf("%d bytes in use at the top, and %d after 10,000 calls", shallow, deep)
	}
	other := make(chan *Goroutine)
	go func() { other <- Current() }()
	if <-other == Current() {
		t.Error("two goroutines have one record")
	}
}

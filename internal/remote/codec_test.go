package remote

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// withMethod lists the types of a package that have a method, as reflection names them.
func withMethod(t *testing.T, folder, method string) (names []string) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.go"))
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv != nil && f.Name.Name == method {
				name, pointer := strings.CutPrefix(types.ExprString(f.Recv.List[0].Type), "*")
				names = append(names, map[bool]string{true: "*"}[pointer]+file.Name.Name+"."+name)
			}
		}
	}
	if len(names) == 0 {
		t.Fatalf("no type in %s has the method %s", folder, method)
	}
	return names
}

func TestEveryVariantHasItsRow(t *testing.T) {
	for _, name := range slices.Concat(withMethod(t, "../device", "routine"), withMethod(t, ".", "carryOut"),
		withMethod(t, "../gokernel", "stmt"), withMethod(t, "../gokernel", "Type")) {
		stays := name == "*gokernel.Line" || name == "*remote.rank"
		if !stays && !slices.ContainsFunc(variants[1:], func(v reflect.Type) bool { return v.String() == name }) {
			t.Errorf("variants.go has no row for %s", name)
		}
	}
}

// filler gives every field of a value, exported or not, a random content.
type filler struct{ *rand.Rand }

func (f filler) fill(v reflect.Value, depth int) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	switch p := v.Addr().Interface().(type) {
	case **kernel.Op:
		*p = kernel.Ops()[f.IntN(len(kernel.Ops()))]
	case **gokernel.Op:
		*p = gokernel.Ops()[f.IntN(len(gokernel.Ops()))]
	case **gokernel.Form:
		*p = gokernel.Ops()[f.IntN(len(gokernel.Ops()))].Forms[0]
	case **gokernel.Kernel:
		*p = f.kernel()
	default:
		f.fillByKind(v, depth)
	}
}

func (f filler) fillByKind(v reflect.Value, depth int) {
	switch bits := f.Uint64() >> f.IntN(64); {
	case v.CanInt():
		v.SetInt(int64(bits) * int64(1-2*f.IntN(2)))
	case v.CanUint():
		v.SetUint(bits)
	case v.CanFloat():
		v.SetFloat(f.NormFloat64())
	case v.Kind() == reflect.Bool:
		v.SetBool(f.IntN(2) == 1)
	case v.Kind() == reflect.String:
		v.SetString(strings.Repeat("é\x00", f.IntN(4)))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			f.fill(v.Field(i), depth)
		}
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice && depth > 0:
		if n := 1 + f.IntN(2); v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			f.fill(v.Index(i), depth-1)
		}
	case depth > 0 && v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem(), depth-1)
	case depth > 0 && v.Kind() == reflect.Interface:
		fitting := slices.DeleteFunc(slices.Clone(variants[1:]), func(t reflect.Type) bool { return !t.Implements(v.Type()) })
		content := reflect.New(fitting[f.IntN(len(fitting))]).Elem()
		f.fill(content, depth-1)
		v.Set(content)
	}
}

// kernel has a variable in several places, and a break that points at the block around it.
func (f filler) kernel() *gokernel.Kernel {
	block, v := new(gokernel.Block), &gokernel.Var{Name: "v", DType: kernel.Int64}
	block.Body = []gokernel.Stmt{&gokernel.Assign{Var: v, Value: gokernel.Int(f.Int())}, &gokernel.Break{Block: block}}
	return gokernel.New(gokernel.Kernel{Kind: gokernel.Map, Body: []gokernel.Stmt{block}, Result: v}).Bare()
}

// alike is reflect.DeepEqual, but for what is the same at both ends or at neither: functions, and caches.
func alike(a, b reflect.Value, seen map[[2]uintptr]bool) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return a.IsValid() == b.IsValid() && !a.IsValid()
	}
	switch a.Kind() {
	case reflect.Pointer:
		pair := [2]uintptr{a.Pointer(), b.Pointer()}
		if pair[0] == pair[1] || seen[pair] || a.Type() == reflect.TypeFor[*sync.Map]() {
			return a.IsNil() == b.IsNil()
		}
		seen[pair] = true
		return alike(a.Elem(), b.Elem(), seen)
	case reflect.Interface:
		return alike(a.Elem(), b.Elem(), seen)
	case reflect.Struct:
		for i := range a.NumField() {
			if !alike(a.Field(i), b.Field(i), seen) {
				return false
			}
		}
		return true
	case reflect.Slice:
		for i := range min(a.Len(), b.Len()) {
			if !alike(a.Index(i), b.Index(i), seen) {
				return false
			}
		}
		return a.Len() == b.Len()
	}
	return a.Equal(b)
}

func TestEveryFieldSurvivesTheTrip(t *testing.T) {
	f := filler{rand.New(rand.NewPCG(1, 2))}
	out, in := wire{}, wire{reading: true}
	for _, of := range append(slices.Clone(variants[1:]), reflect.TypeFor[reply]()) {
		for range 20 {
			sent, got := reflect.New(of), reflect.New(of)
			f.fill(sent.Elem(), 6)
			out.data = nil
			codecOf(of).carry(&out, sent.UnsafePointer())
			in.data = out.data
			if codecOf(of).carry(&in, got.UnsafePointer()); len(in.data) > 0 || !alike(sent, got, map[[2]uintptr]bool{}) {
				t.Fatalf("sent %#v, and got %#v with %d bytes left", sent.Elem(), got.Elem(), len(in.data))
			}
		}
	}
}

func TestKernelsCrossOnceAndKeepTheirShape(t *testing.T) {
	sent, out := filler{rand.New(rand.NewPCG(1, 2))}.kernel(), wire{}
	carry(&out, &sent)
	first := len(out.data)
	if carry(&out, &sent); len(out.data) != first+1 {
		t.Errorf("the second crossing took %d bytes, want 1", len(out.data)-first)
	}
	var got, again *gokernel.Kernel
	in := wire{data: out.data, reading: true}
	carry(&in, &got)
	carry(&in, &again)
	block := got.Body[0].(*gokernel.Block)
	if again != got || block.Body[1].(*gokernel.Break).Block != block || got.Result != got.Vars[0] || got.Over(0).Key() != sent.Over(0).Key() {
		t.Errorf("the kernel has lost its shape:\n%v", got)
	}
}

func TestKeysIgnoreOnlyScalarsAndTheNamesOfBuffers(t *testing.T) {
	base := device.Sort{Rows: 1, Length: 9, Keys: 5, Payload: 6}
	for r, same := range map[*device.Sort]bool{
		{Rows: 1, Length: 9, Keys: 70, Payload: 2}: true,
		{Rows: 1, Length: 8, Keys: 5, Payload: 6}:  false,
		{Rows: 1, Length: 9, Keys: 5, Payload: 5}:  false,
		{Rows: 1, Length: 9, Keys: 5}:              false,
	} {
		if (keyOf(*r) == keyOf(base)) != same {
			t.Errorf("%+v has the key of %+v: want %v", *r, base, same)
		}
	}
	if keyOf(device.Mark{Scalars: []kernel.Scalar{kernel.Int(1)}}) != keyOf(device.Mark{Scalars: []kernel.Scalar{kernel.Int(2)}}) {
		t.Error("a scalar's value is in the key")
	}
}

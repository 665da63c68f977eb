package translate_test

import (
	"reflect"
	"regexp"
	"slices"
	"testing"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/replay"
	"github.com/xrepl-go/xrepl/internal/gokernel/source"
	"github.com/xrepl-go/xrepl/internal/gokernel/translate"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// translated returns the kernel of a compiled function.
func translated(t testing.TB, kind gokernel.Kind, f any) *gokernel.Kernel {
	t.Helper()
	k, _, err := translate.Kernel(kind, reflect.ValueOf(f), source.Find)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// fromText translates the function k of some declarations, which start at line 2 of k.go.
func fromText(t testing.TB, kind gokernel.Kind, declarations string) (*gokernel.Kernel, error) {
	t.Helper()
	p, err := source.Text("k.go", `package main; import ("fmt"; "math"; "unsafe"; xp "`+translate.XarrayPath+"\")\n"+declarations)
	if err != nil {
		t.Fatal(err)
	}
	return p.Kernel(kind, "k")
}

// kernelOf is fromText for declarations that must translate.
func kernelOf(t testing.TB, kind gokernel.Kind, declarations string) *gokernel.Kernel {
	t.Helper()
	k, err := fromText(t, kind, declarations)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// says checks an error against a regular expression.
func says(t *testing.T, what string, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Errorf("%.200s: got %v, want %s", what, err, pattern)
	}
}

// input lays out a launch whose arguments are slices, which it uses in place, ints and scalars.
func input(k *gokernel.Kernel, grid gokernel.Grid, args ...any) *replay.Input {
	in := &replay.Input{Launch: gokernel.Launch{Kernel: k, Grid: grid}}
	for _, arg := range args {
		switch arg := arg.(type) {
		case int:
			in.Scalars = append(in.Scalars, kernel.Int(int64(arg)))
		case kernel.Scalar:
			in.Scalars = append(in.Scalars, arg)
		default:
			s := reflect.ValueOf(arg)
			in.Lens, in.Arrays = append(in.Lens, s.Len()), append(in.Arrays, replay.Array{Buffer: len(in.Buffers)})
			in.Buffers = append(in.Buffers, unsafe.Slice((*byte)(s.UnsafePointer()), s.Len()*int(s.Type().Elem().Size())))
		}
	}
	return in
}

// run returns the message of the launch's fault, if it has one.
func run(t testing.TB, k *gokernel.Kernel, grid gokernel.Grid, args ...any) string {
	t.Helper()
	return runInput(t, input(k, grid, args...))
}

func runInput(t testing.TB, in *replay.Input) string {
	t.Helper()
	wellFormed(t, in.Kernel)
	fault, err := replay.Run(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	} else if fault == nil {
		return ""
	}
	return in.Kernel.Checks[fault.Check].Message(fault.Values)
}

func threads(n int) gokernel.Grid { return gokernel.Grid{League: n, Size: 1} }

// wellFormed holds a kernel to the rules of the IR.
func wellFormed(t testing.TB, k *gokernel.Kernel) {
	t.Helper()
	seen, broken := map[gokernel.Stmt]bool{}, map[*gokernel.Block]bool{}
	for s := range gokernel.Statements(k.Body) {
		if seen[s] {
			t.Fatalf("a %T stands twice in\n%v", s, k)
		}
		switch seen[s] = true; s := s.(type) {
		case *gokernel.Break:
			broken[s.Block] = true
		case *gokernel.Assign:
			if s.Var.DType != s.Value.Type() {
				t.Fatalf("%s is assigned a %v in\n%v", s.Var.Name, s.Value.Type(), k)
			}
		case *gokernel.Store:
			if s.DType != s.Value.Type() {
				t.Fatalf("%s is given a %v in\n%v", s.Slice, s.Value.Type(), k)
			}
		}
		for e := range gokernel.Expressions(gokernel.Operands(s)...) {
			if v, ok := e.(*gokernel.Var); ok && !slices.Contains(k.Vars, v) {
				t.Fatalf("%s is never assigned in\n%v", v.Name, k)
			}
			if load, ok := e.(*gokernel.Load); ok && load.Memory.Space == gokernel.Global && !slices.Contains(k.Arrays, load.Memory) {
				t.Fatalf("%s lies in no array in\n%v", load.Slice, k)
			}
		}
	}
	for s := range seen {
		if b, ok := s.(*gokernel.Block); ok && !broken[b] {
			t.Fatalf("nothing breaks a block in\n%v", k)
		}
	}
}

// panics reports whether f does.
func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}

// program is a kernel of For that is held against itself, compiled.
type program = func(i int, a, b []int)

// agree launches each program with one to nine threads, on new arrays each time.
// It must fault where Go panics, and else write what Go writes.
func agree(t *testing.T, programs map[string]program) {
	for name, f := range programs {
		t.Run(name, func(t *testing.T) {
			k, finished := translated(t, gokernel.For, f), 0
			for last := range 9 {
				a, b := []int{3, -1, 4, 1, -5, 9, 2, 6}, []int{2, 7, 1, 0, 2, -8}
				wantA, wantB := slices.Clone(a), slices.Clone(b)
				panicked := panics(func() {
					for i := range last + 1 {
						f(i, slices.Clip(wantA), slices.Clip(wantB))
					}
				})
				fault := run(t, k, threads(last+1), a, b)
				if panicked != (fault != "") {
					t.Fatalf("up to thread %d: Go panics: %v; the fault is %q\n%v", last, panicked, fault, k)
				} else if !panicked && (!slices.Equal(a, wantA) || !slices.Equal(b, wantB)) {
					t.Fatalf("up to thread %d: got %v %v, want %v %v\n%v", last, a, b, wantA, wantB, k)
				} else if !panicked {
					finished++
				}
			}
			if finished == 0 {
				t.Error("the first thread panics, so nothing was compared")
			}
		})
	}
}

package main

import (
	"flag"
	"fmt"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var update = flag.Bool("update", false, "add the new lines of the API to "+apiRecord)

const apiRecord = "testdata/released/api.txt"

func TestTheAPIIsAsRecorded(t *testing.T) {
	present := slices.Concat(
		goAPI(t), labelled("command", subcommands()), labelled("flag", flagNames()), labelled("magic", magics(t)), labelled("variable", variables(t)))
	recorded := strings.FieldsFunc(contents(t, apiRecord), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range without(recorded, present) {
		t.Errorf("released, but now gone or changed: %s", line)
	}
	added := without(present, recorded)
	if *update {
		all := slices.Compact(slices.Sorted(slices.Values(append(recorded, added...))))
		if err := os.WriteFile(apiRecord, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if len(added) > 0 {
		t.Errorf("if these are to stay for ever, record them with: go test ./cmd/xrepl -run API -update\n%s", strings.Join(added, "\n"))
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func labelled(label string, names []string) (lines []string) {
	for _, name := range names {
		lines = append(lines, label+" "+name)
	}
	return lines
}

// matches returns what the pattern's group matches in a text, sorted and each once.
func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func subcommands() (words []string) {
	for word := range commands {
		if word != promptCommand && word != cellCommand {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return words
}

func flagNames() (names []string) {
	new(invocation).flags(new(rawFlags)).VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	return names
}

// magics returns those that %help lists in a lesson, which adds its own.
func magics(t *testing.T) []string {
	lesson := prepare(t, "xrepl", "learn")
	lesson.Stdin = strings.NewReader("%help\n")
	return matches(`(?m)^  (%\w+)`, finish(t, lesson).stdout)
}

// variables returns those of the environment that the product's source names.
func variables(t *testing.T) []string {
	var source strings.Builder
	for _, folder := range []string{"cmd", "collective", "cuda", "internal", "interp", "xarray"} {
		err := filepath.WalkDir(filepath.Join("..", "..", folder), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				source.WriteString(contents(t, path))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return slices.DeleteFunc(matches(`"(XREPL_\w+)"`, source.String()), func(name string) bool { return strings.HasPrefix(name, "XREPL_TEST_") })
}

// goAPI returns a line for each thing that another module can name.
func goAPI(t *testing.T) (lines []string) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName, Dir: "../.."}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	var public []string
	for _, p := range all {
		if p.Name != "main" && p.Name != "docs" && !strings.Contains(p.PkgPath, "/internal/") {
			public = append(public, p.PkgPath)
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes}, public...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %v: %v", public, err)
	}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				lines = append(lines, labelled("pkg "+p.Types.Name()+",", describer{p.Types}.object(object))...)
			}
		}
	}
	return lines
}

// describer writes a package's declarations as Go's own api files do, without the names of parameters.
type describer struct{ in *types.Package }

func (d describer) object(o types.Object) []string {
	switch o := o.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", o.Name(), d.text(o.Type()), o.Val().ExactString())}
	case *types.Func:
		return []string{"func " + o.Name() + d.signature(o.Type())}
	case *types.TypeName:
		return append(d.structure("type "+o.Name(), o.Type()), d.methods(o)...)
	}
	return []string{"var " + o.Name() + " " + d.text(o.Type())}
}

func (d describer) structure(head string, t types.Type) []string {
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		return []string{head + " " + d.text(t.Underlying())}
	}
	var lines []string
	for field := range fields.Fields() {
		if field.Exported() {
			lines = append(lines, fmt.Sprintf("%s struct, %s %s", head, field.Name(), d.text(field.Type())))
		}
	}
	if len(lines) > 0 && types.Comparable(t) { // which a new field could end; an opaque type promises no ==
		lines = append(lines, head+" struct, comparable")
	}
	return append(lines, head+" struct")
}

func (d describer) methods(named *types.TypeName) (lines []string) {
	ofValue := types.NewMethodSet(named.Type())
	for method := range types.NewMethodSet(types.NewPointer(named.Type())).Methods() {
		receiver, f := named.Name(), method.Obj()
		if ofValue.Lookup(f.Pkg(), f.Name()) == nil {
			receiver = "*" + receiver
		}
		if f.Exported() {
			lines = append(lines, fmt.Sprintf("method (%s) %s%s", receiver, f.Name(), d.signature(f.Type())))
		}
	}
	return lines
}

func (d describer) signature(t types.Type) string { return strings.TrimPrefix(d.text(t), "func") }

func (d describer) text(t types.Type) string {
	return types.TypeString(unnamed(t), func(p *types.Package) string {
		if p == d.in {
			return ""
		}
		return strings.TrimPrefix(p.Path(), "github.com/xrepl-go/xrepl/")
	})
}

// unnamed takes the names of the parameters and results out of a function's type.
func unnamed(t types.Type) types.Type {
	f, isFunc := t.(*types.Signature)
	if !isFunc {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var stripped []*types.Var
		for v := range tuple.Variables() {
			stripped = append(stripped, types.NewParam(0, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(stripped...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(f.Params()), strip(f.Results()), f.Variadic())
}

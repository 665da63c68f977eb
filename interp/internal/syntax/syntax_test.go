package syntax

import (
	"go/build"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGoNeedsNoTranslation(t *testing.T) {
	texts := []string{
		"type T[P *C,] int; type (A[K, V any] int; B[S ~[]E, E int | uint] S); func f[T, U *V]() {}",
		"func (p P[K, V]) m() { _ = [...]int{1}[0]; g[int, map[string][]*T, func(int) chan<- p.Q[A, B]](s[1:2:3], s[:2:3], x**p) }",
		"func f() { switch { case ok: [...]int{1}[0]++ }; _ = m[K{a: 1, b: 2}][f(1, xs...)]; x *= *p; _ = `a[::2] @ b` /* a **= 2 */ }",
	}
	for _, folder := range []string{"slices", "maps", "iter", "go/types", "reflect"} {
		paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", folder, "*.go"))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts = append(texts, string(text))
		}
	}
	for _, text := range texts {
		s, err := Cell{text, "file", 1}.open(token.NewFileSet())
		if err != nil {
			t.Fatal(err)
		}
		if edits := s.edits(s.lexemes); edits != nil {
			t.Errorf("%.40q is changed", text[edits[0].offset:])
		}
		if Incomplete(text) {
			t.Errorf("%.200q is incomplete", text)
		}
	}
}

func TestACellEndsWhenItsGoOrItsCommandDoes(t *testing.T) {
	for text, want := range map[string]bool{
		"a @": true, "a @\nb": false, "a **": true, "a **=": true, "a[1:, ...": true, "a[::2]": false, "a +\n// why\n": true,
		"`a\n": true, "`\n": true, "`a\nb`": false, "`a\n`": false, "`a\n` + `b": true, "`a\n%b(": true, "/* a\n": true, "/* a\n/ b": true, "/* a\n*/ b": false,
		"!echo 'a (": false, "  %run f(": false, "?`": false, "a.Sum?": false, "!ok": false, "x := 1 +\n!ok(": true, "\uFEFF%who {": false,
		"x := 1 # (one": false, "#!/bin/xrepl (": false, "for x in y:": false, "outer:": true,
		"f(\"a": false, "f(\"a\\\"": false, "f(\"a\\\\\"": true, "if x {\nf(\"a\n": true, "f(]": false,
	} {
		if got := Incomplete(text); got != want {
			t.Errorf("Incomplete(%q) = %v", text, got)
		}
	}
}

func TestCodePastALimitIsRefused(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"size":      {strings.Repeat("x++\n", maxBytes/4+1), "the limit is 4 MiB"},
		"brackets":  {strings.Repeat("a[::", maxNesting+1), "cell:1:2002: brackets nested more than 500 deep"},
		"operators": {"a" + strings.Repeat("+a", maxDepth), tooDeep},
		"more":      {"a" + strings.Repeat("@a", 50*maxDepth), tooDeep},
		"signs":     {strings.Repeat("- ", maxDepth) + "a", tooDeep},
		"calls":     {"a" + strings.Repeat(".T()", maxDepth), tooDeep},
		"else":      {strings.Repeat("if x {} else ", maxDepth) + "{}", tooDeep},
		"UTF-16":    {"\xff\xfea\x00", "UTF-16"},
	} {
		if _, err := (Cell{c.text, "cell", 1}).Parse(token.NewFileSet()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.200v, want %q", name, err, c.want)
		}
	}
}

func BenchmarkCuttingALongCell(b *testing.B) {
	text := "func f() {\n" + strings.Repeat("\tx := a[1:, ::2] + 1\n", 5000) + "}\n"
	for b.Loop() {
		Cells("script", text)
	}
}

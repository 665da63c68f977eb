package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const sample = `// Package p is a sample.
package p

// Array is an array.
type Array struct{ hidden int }

// Abs is |x|.
//
// Unlike NumPy, it gives
// |x| for a * b.
func Abs(x any) *Array { return nil }

// Abs is for the receiver.
func (a *Array) Abs() *Array { return nil }

func hidden() {}
`

func TestPageHasSignaturesCommentsAndDifferences(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.go"), []byte(sample), 0o666); err != nil {
		t.Fatal(err)
	}
	entries, err := read(root, ".")
	if err != nil {
		t.Fatal(err)
	}
	got, err := page([]subject{{"All", "./doc.go ./a.go"}}, entries)
	for _, want := range []string{
		"| [`Abs`](#abs) | Unlike NumPy, it gives \\|x\\| for a \\* b. |\n",
		"### Abs\n\n```go\nfunc Abs(x any) *Array\nfunc (a *Array) Abs() *Array\n```\n\nAbs is |x|.\n",
		"Package p is a sample.",
	} {
		if err != nil || !strings.Contains(got, want) || strings.Contains(got, "hidden") {
			t.Errorf("want %q and nothing unexported, got %v in\n%s", want, err, got)
		}
	}
	if _, err := page([]subject{{"Some", "./doc.go"}}, entries); err == nil || !strings.Contains(err.Error(), "a.go exports Array") {
		t.Errorf("a file without a subject gives %v", err)
	}
}

func TestEachLinkOfTheReferenceHasOneTarget(t *testing.T) {
	text, err := reference("../..")
	if err != nil {
		t.Fatal(err)
	}
	targets := map[string]int{}
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		targets[anchor(heading[1])]++
	}
	for _, link := range regexp.MustCompile(`\]\(#(.*?)\)`).FindAllStringSubmatch(text, -1) {
		if targets[link[1]] != 1 {
			t.Errorf("#%s has %d targets", link[1], targets[link[1]])
		}
	}
}

package docs_test

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/xrepl-go/xrepl/"

// tiers orders the packages within a folder of the architecture's table, from the top. "." is the folder's own package.
// A package imports only those of lower tiers. One that is not named lies below them all, and imports none of its folder.
var tiers = map[string][]string{
	"cuda":              {".", "internal/gpu", "internal/cublas internal/cufft internal/nccl"},
	"internal/algo":     {"accumulate clique order"},
	"internal/cpu":      {".", "lanes */gen", "blas extremum fft prefix quick sift vector"},
	"internal/device":   {"devicetest", "*"},
	"internal/gokernel": {"debugger source", "*"},
	"internal/kernel":   {"gen"},
	"internal/lessons":  {"."},
	"internal/remote":   {"remotetest"},
	"internal/terminal": {"."},
	"interp": {
		".", "internal/persist", "internal/effects internal/lower internal/values", "internal/host", "internal/origin",
		"internal/check internal/mirror", "internal/suggest internal/symbols internal/undo",
		"internal/cursor internal/manual internal/manual/generate internal/notation internal/run",
	},
}

// tableOrder returns the folders of the architecture's table of packages, row by row and from left to right.
func tableOrder(t *testing.T) (folders []string) {
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Packages")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, cell := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(section, -1) {
		for _, name := range regexp.MustCompile("`([^`]+?)(?:/…)?`").FindAllStringSubmatch(cell, -1) {
			folders = append(folders, name[1])
		}
	}
	return folders
}

// depth returns a package's place in the order and then its tier, or nil if the table lacks it.
func depth(order []string, name string) []int {
	place := slices.IndexFunc(order, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
	if place < 0 {
		return nil
	}
	folder := order[place]
	for tier, patterns := range tiers[folder] {
		for pattern := range strings.FieldsSeq(patterns) {
			if matches, _ := path.Match(path.Join(folder, pattern), name); matches {
				return []int{place, tier}
			}
		}
	}
	return []int{place, len(tiers[folder])}
}

func TestImportsPointDownTheTableOfPackages(t *testing.T) {
	order := tableOrder(t)
	for name, file := range sourceFiles(t) {
		own := depth(order, path.Dir(name))
		if own == nil {
			t.Errorf("the table of packages in architecture.md lacks %s", path.Dir(name))
			continue
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			interactive := strings.Contains(imported, "yaegi") || strings.Contains(imported, "readline")
			switch {
			case ours && slices.Compare(depth(order, imported), own) <= 0:
				t.Errorf("%s imports %s, which does not lie below it in the table of architecture.md, or in the tiers of this test", name, imported)
			case interactive && own[0] > slices.Index(order, "interp"):
				t.Errorf("%s imports %s, which the libraries below interp must do without", name, imported)
			}
		}
	}
}

package docs_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/xrepl-go/xrepl/"

// layers returns the row of each folder in the architecture's table of packages.
func layers(t *testing.T) map[string]int {
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(string(page), -1) {
		for _, name := range regexp.MustCompile("`([a-z/]+?)(?:/…)?`").FindAllStringSubmatch(cell, -1) {
			rows[module+name[1]] = row
		}
	}
	return rows
}

func TestImportsPointDownTheTableOfPackages(t *testing.T) {
	rows := layers(t)
	rowOf := func(path string) int {
		for folder, row := range rows {
			if strings.HasPrefix(path+"/", folder+"/") {
				return row
			}
		}
		t.Fatalf("the table of packages lacks %s", path)
		return 0
	}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`,
		"../cmd/...", "../internal/...", "../interp/...", "../collective", "../xarray", "../cuda/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			upwards := strings.HasPrefix(imported, module) && rowOf(imported) < rowOf(paths[0])
			interactive := strings.Contains(imported, "yaegi") || strings.Contains(imported, "readline")
			if upwards || interactive && rowOf(paths[0]) > rowOf(module+"interp") {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}

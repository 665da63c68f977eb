package docs_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp"
)

var (
	spelling = regexp.MustCompile("^\\| `.+` \\| `(.+)` \\| `(.+)` \\|$")
	write    = regexp.MustCompile(`\] \+?= `)
)

// The results in the table are those of NumPy 2 for its first column.
func TestEachSpellingGivesNumPysResult(t *testing.T) {
	page, err := os.ReadFile("numpy.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), "| NumPy | xrepl | Result |\n|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	for row := range strings.SplitSeq(table, "\n") {
		columns := spelling.FindStringSubmatch(row)
		if columns == nil {
			t.Fatalf("%q is not a row of spellings", row)
		}
		code := strings.ReplaceAll(columns[1], `\|`, "|")
		cell := "fmt.Println(" + code + ");"
		if write.MatchString(code) {
			cell = code + "; fmt.Println(a);"
		}
		var out strings.Builder
		session := interp.NewSession(interp.Options{Stdout: &out, Stderr: &out})
		err := session.Execute("a, m := xp.Arange(4), xp.Arange(6).Reshape(2, 3); " + cell)
		if got := strings.Join(strings.Fields(out.String()), " "); got != columns[2] {
			t.Errorf("%s gives %s (%v), want %s", code, got, err, columns[2])
		}
	}
}

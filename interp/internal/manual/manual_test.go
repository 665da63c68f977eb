package manual

import (
	"maps"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp/internal/manual/comments"
)

func TestBuiltInPagesAreCurrent(t *testing.T) {
	for _, folder := range []string{"xarray", "collective"} {
		want, err := comments.Read("../../../" + folder)
		if err != nil {
			t.Fatal(err)
		}
		if len(want) == 0 || !maps.Equal(builtIn("github.com/xrepl-go/xrepl/"+folder), want) {
			t.Errorf("the doc comments of %s have changed; run go generate ./interp/...", folder)
		}
	}
}

func TestAnInstallationDocumentsTheStandardLibrary(t *testing.T) {
	for _, c := range []struct{ path, name, start string }{
		{"strings", "", "Package strings"}, {"strings", "Builder.Len", "Len "}, {"builtin", "append", "The append"},
		{"io", "SeekStart", "seek relative"}, {"os/exec", "Cmd.Dir", "Dir "}, {"container/heap", "Init", "Init "},
	} {
		if got := Open(c.path).Page(c.name); !strings.HasPrefix(got, c.start) {
			t.Errorf("%s.%s: got %q", c.path, c.name, got)
		}
	}
}

func TestWithoutGoOnlyTheStandardLibraryIsAnAddress(t *testing.T) {
	t.Setenv("PATH", "")
	if got := Open("strings").Page("Builder.Len"); got != "See https://pkg.go.dev/strings#Builder.Len" {
		t.Errorf("got %q", got)
	}
	if got := Open("github.com/xrepl-go/xrepl/xarray").Page("Array.Sum"); !strings.HasPrefix(got, "Sum ") {
		t.Errorf("got %q", got)
	}
}

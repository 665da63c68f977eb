package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/manual/comments"
)

// Package is the documentation of one package.
type Package struct {
	path  string
	pages map[string]string // nil if its source was not found
}

// Open returns a package's documentation.
func Open(path string) Package {
	if pages := builtIn(path); pages != nil {
		return Package{path, pages}
	}
	if root := goRoot(); root != "" {
		if pages, err := comments.Read(filepath.Join(root, "src", path)); err == nil {
			return Package{path, pages}
		}
	}
	return Package{path: path}
}

// Comment returns the doc comment of "Name" or "Type.Member", or that of the package for "".
func (p Package) Comment(name string) string { return p.pages[name] }

// Page is Comment, but without the package's source it returns where to read it.
func (p Package) Page(name string) string {
	if p.pages == nil {
		return strings.TrimSuffix("See https://pkg.go.dev/"+p.path+"#"+name, "#")
	}
	return p.pages[name]
}

// goRoot returns the folder of a Go installation, or "".
func goRoot() string {
	command := exec.Command("go", "env", "GOROOT")
	command.Env = append(os.Environ(), "GOTOOLCHAIN=local") // so that a go.mod nearby starts no download
	root, _ := command.Output()                             // without Go there is no output
	return strings.TrimSpace(string(root))
}

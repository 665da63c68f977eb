package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/manual/comments"
)

// Lookup returns the documentation of "Name" or "Type.Member" in a package, or that of the package
// for "". For the standard library without a Go installation it returns where to read it.
func Lookup(path, name string) string {
	if docs := builtIn(path); docs != nil {
		return docs[name]
	}
	if root := goRoot(); root != "" {
		if docs, err := comments.Read(filepath.Join(root, "src", path)); err == nil {
			return docs[name]
		}
	}
	return strings.TrimSuffix("See https://pkg.go.dev/"+path+"#"+name, "#")
}

// goRoot returns the folder of a Go installation, or "".
func goRoot() string {
	command := exec.Command("go", "env", "GOROOT")
	command.Env = append(os.Environ(), "GOTOOLCHAIN=local") // so that a go.mod nearby starts no download
	root, _ := command.Output()                             // without Go there is no output
	return strings.TrimSpace(string(root))
}

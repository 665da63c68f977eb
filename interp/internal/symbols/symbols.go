package symbols

import (
	"embed"
	"io/fs"
	"reflect"
	"strings"
	"sync"

	"github.com/xrepl-go/xrepl/interp/internal/symbols/source"
)

//go:embed data
var data embed.FS

// Package is the compiled side of a package.
type Package struct {
	Values map[string]any // each function, and the address of each variable
	Types  map[string]reflect.Type
	// Constants are those whose values in the export data hold only for Linux on amd64.
	Constants map[string]any
}

var loaded sync.Map

// Compiled returns the compiled side of a package, which is empty if it has none.
func Compiled(path string) Package {
	if known, ok := loaded.Load(path); ok {
		return known.(Package)
	}
	pkg := compiled(path)
	loaded.Store(path, pkg)
	return pkg
}

// Path returns the package that a name stands for in a cell that has not imported it.
func Path(name string) (path string, ok bool) {
	path, ok = paths[name]
	return path, ok
}

// ExportData returns a package's types, in the format of gcexportdata.
func ExportData(path string) (fs.File, error) {
	if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, "-") { // math-bits would find the file of math/bits
		return nil, fs.ErrNotExist
	}
	return data.Open(fileName(path) + ".export")
}

// HasSource reports whether a package is interpreted.
func HasSource(path string) bool {
	_, err := fs.Stat(source.Files, path+"/"+path+".go")
	return err == nil
}

// Source returns the files of a package that is interpreted.
func Source(path string) map[string][]byte {
	entries, _ := source.Files.ReadDir(path)
	files := map[string][]byte{}
	for _, entry := range entries {
		name := path + "/" + entry.Name()
		files[name], _ = source.Files.ReadFile(name)
	}
	return files
}

func fileName(path string) string { return "data/" + strings.ReplaceAll(path, "/", "-") }

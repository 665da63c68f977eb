package docs_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"testing"
)

// sources has the module's Go files by their paths, for every system and build tag. It leaves out tests and their
// data, and the programs of one file, which belong to no package.
var sources = sync.OnceValues(func() (map[string]*ast.File, error) {
	root, files := os.DirFS(".."), map[string]*ast.File{}
	return files, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err == nil && !strings.HasPrefix(string(text), "//go:build ignore") {
			files[name], err = parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
		}
		return err
	})
})

func sourceFiles(t *testing.T) map[string]*ast.File {
	files, err := sources()
	if err != nil || files["xarray/doc.go"] == nil {
		t.Fatalf("cannot read the sources: %v", err)
	}
	return files
}

func TestEveryPackageHasADocFile(t *testing.T) {
	files, seen := sourceFiles(t), map[string]bool{}
	for name := range files {
		doc := path.Dir(name) + "/doc.go"
		if !seen[doc] && (files[doc] == nil || files[doc].Doc.Text() == "") {
			t.Errorf("%s is missing, or has no package comment", doc)
		}
		seen[doc] = true
	}
}

func TestEveryExportedNameHasAComment(t *testing.T) {
	for name, file := range sourceFiles(t) {
		if ast.IsGenerated(file) {
			continue
		}
		for _, declaration := range file.Decls {
			for _, lacking := range uncommented(declaration) {
				if lacking.IsExported() {
					t.Errorf("%s: %s has no comment", name, lacking)
				}
			}
		}
	}
}

// uncommented returns the names that a declaration leaves without a comment. That of a group counts for all in it.
func uncommented(declaration ast.Decl) (names []*ast.Ident) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		if d.Doc.Text() == "" && (d.Recv == nil || exportedReceiver(d.Recv.List[0].Type)) {
			names = append(names, d.Name)
		}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			if s, ok := spec.(*ast.TypeSpec); ok && d.Doc.Text()+s.Doc.Text()+s.Comment.Text() == "" {
				names = append(names, s.Name)
			} else if s, ok := spec.(*ast.ValueSpec); ok && d.Doc.Text()+s.Doc.Text()+s.Comment.Text() == "" {
				names = append(names, s.Names...)
			}
		}
	}
	return names
}

func exportedReceiver(receiver ast.Expr) bool {
	return ast.IsExported(strings.TrimPrefix(types.ExprString(receiver), "*"))
}

package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// entry is a package, or one exported declaration.
type entry struct {
	name      string // "Zeros", "Array.Sum"; of a group of constants, the first and the last
	file      string // "xarray/create.go"
	position  token.Pos
	signature string
	comment   string
}

// read returns the package in a folder of the repository, and its declarations in the order of the source.
func read(root, folder string) ([]entry, error) {
	paths, err := filepath.Glob(filepath.Join(root, folder, "*.go"))
	if err != nil {
		return nil, err
	}
	r := reader{files: token.NewFileSet(), folder: folder}
	var files []*ast.File
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(r.files, path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	p, err := doc.NewFromFiles(r.files, files, folder)
	if err != nil {
		return nil, err
	}
	r.entries = []entry{{name: "Package " + folder, file: folder + "/doc.go", comment: p.Doc}}
	r.addAll(slices.Concat(p.Consts, p.Vars), p.Funcs)
	for _, t := range p.Types {
		r.add(t.Name, t.Decl, t.Doc)
		r.addAll(slices.Concat(t.Consts, t.Vars), slices.Concat(t.Funcs, t.Methods))
	}
	slices.SortFunc(r.entries, func(a, b entry) int { return cmp.Compare(a.position, b.position) })
	return r.entries, r.err
}

type reader struct {
	files   *token.FileSet
	folder  string
	entries []entry
	err     error
}

func (r *reader) addAll(values []*doc.Value, funcs []*doc.Func) {
	for _, v := range values {
		r.add(strings.Join(slices.Compact([]string{v.Names[0], v.Names[len(v.Names)-1]}), " to "), v.Decl, v.Doc)
	}
	for _, f := range funcs {
		r.add(strings.TrimLeft(f.Recv+"."+f.Name, "*."), f.Decl, f.Doc)
	}
}

func (r *reader) add(name string, declaration ast.Decl, comment string) {
	var signature strings.Builder
	r.err = cmp.Or(r.err, format.Node(&signature, r.files, declaration))
	if comment == "" {
		r.err = cmp.Or(r.err, fmt.Errorf("%s.%s has no doc comment", r.folder, name))
	}
	file := r.folder + "/" + filepath.Base(r.files.Position(declaration.Pos()).Filename)
	r.entries = append(r.entries, entry{name, file, declaration.Pos(), signature.String(), comment})
}

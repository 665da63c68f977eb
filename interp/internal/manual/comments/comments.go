package comments

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
)

// Read returns the documentation of the exported names in a folder, by "Name" or "Type.Member", and
// that of the package by "".
func Read(folder string) (map[string]string, error) {
	pkg, err := build.ImportDir(folder, 0)
	if err != nil {
		return nil, err
	}
	docs := pages{}
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		docs.add("", file.Doc)
		for _, declaration := range file.Decls {
			switch declaration := declaration.(type) {
			case *ast.FuncDecl:
				docs.add(receiver(declaration)+declaration.Name.Name, declaration.Doc)
			case *ast.GenDecl:
				for _, spec := range declaration.Specs {
					docs.addSpec(spec, declaration.Doc)
				}
			}
		}
	}
	return docs, nil
}

type pages map[string]string

func (p pages) add(name string, groups ...*ast.CommentGroup) {
	for part := range strings.SplitSeq(name, ".") {
		// Package builtin documents names that are not capitalised.
		if name != "" && !token.IsExported(part) && types.Universe.Lookup(part) == nil {
			return
		}
	}
	var paragraphs []string
	for _, group := range groups {
		if text := strings.TrimSpace(group.Text()); text != "" {
			paragraphs = append(paragraphs, text)
		}
	}
	if paragraphs != nil {
		p[name] = strings.Join(paragraphs, "\n\n")
	}
}

func (p pages) addSpec(spec ast.Spec, group *ast.CommentGroup) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			p.add(name.Name, cmp.Or(spec.Doc, spec.Comment), group)
		}
	case *ast.TypeSpec:
		p.add(spec.Name.Name, cmp.Or(spec.Doc, group))
		members := &ast.FieldList{}
		switch t := spec.Type.(type) {
		case *ast.StructType:
			members = t.Fields
		case *ast.InterfaceType:
			members = t.Methods
		}
		for _, member := range members.List {
			for _, name := range member.Names {
				p.add(spec.Name.Name+"."+name.Name, member.Doc, member.Comment)
			}
		}
	}
}

// receiver returns "Type." for a method, and "" for a function.
func receiver(function *ast.FuncDecl) string {
	if function.Recv.NumFields() == 0 {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*"), "[")
	return name + "."
}

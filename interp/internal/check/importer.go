package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/symbols"
)

var errNoPackage = errors.New("not supported: it is not built into xrepl; compile the program with go build instead")

type importer struct{ *Checker }

func (im importer) Import(path string) (*types.Package, error) {
	if pkg := im.packages[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	if path == "unsafe" { // for its constants; package lower refuses the rest
		return types.Unsafe, nil
	}
	if symbols.HasSource(path) {
		return im.importSource(path)
	}
	data, err := symbols.ExportData(path)
	if err != nil {
		return nil, errNoPackage
	}
	defer data.Close()
	pkg, err := gcexportdata.Read(data, im.Files, im.packages, path)
	if err != nil {
		return nil, err
	}
	for name, value := range symbols.Compiled(path).Constants {
		c := pkg.Scope().Lookup(name).(*types.Const)
		*c = *types.NewConst(c.Pos(), pkg, name, c.Type(), constantOf(reflect.ValueOf(value)))
	}
	return pkg, nil
}

// checkImports refuses the package that only rewritten notation may import.
func (c *Checker) checkImports(declarations []ast.Decl) error {
	for _, declaration := range declarations {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			for _, spec := range group.Specs {
				if path := spec.(*ast.ImportSpec).Path; strings.Contains(path.Value, notation.SugarPath) {
					return c.Errorf(path.Pos(), "use of internal package %s not allowed", notation.SugarPath)
				}
			}
		}
	}
	return nil
}

// arrays returns package xarray.
func (c *Checker) arrays() *types.Package {
	pkg, err := importer{Checker: c}.Import(notation.ArrayPath)
	if err != nil {
		panic(err) // it is embedded
	}
	return pkg
}

func (c *Checker) arrayType() types.Type {
	return types.NewPointer(c.arrays().Scope().Lookup("Array").Type())
}

func constantOf(v reflect.Value) constant.Value {
	switch {
	case v.CanInt():
		return constant.MakeInt64(v.Int())
	case v.CanUint():
		return constant.MakeUint64(v.Uint())
	}
	return constant.MakeString(v.String())
}

func (im importer) importSource(path string) (*types.Package, error) {
	sources := symbols.Source(path)
	var files []*ast.File
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		file, err := parser.ParseFile(im.Files, name, sources[name], parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	unit, faults := im.check(types.NewPackage(path, files[0].Name.Name), files...)
	for _, fault := range faults {
		if !fault.Soft { // such as a function whose body lies in the runtime
			return nil, fmt.Errorf("embedded source: %w", fault)
		}
	}
	im.packages[path], im.generic[unit.Package] = unit.Package, unit
	return unit.Package, nil
}

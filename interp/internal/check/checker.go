package check

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// maxErrors is how many faults of one unit are reported.
const maxErrors = 10

// Checker holds the packages and the names of one session.
type Checker struct {
	Files    *token.FileSet
	packages map[string]*types.Package
	names    map[string]types.Object
	users    users
	// generic holds the units that later ones may instantiate, and so need the syntax of.
	generic   map[*types.Package]*Unit
	truncated notation.Truncated
}

// Unit is a checked package.
type Unit struct {
	Package *types.Package
	Files   []*ast.File
	Info    *types.Info
	// Entry is the function to run after the package's initialisers, if any.
	Entry *types.Func
	// Hoisted maps the variables at Entry's top level to the globals that later units see.
	Hoisted map[*types.Var]*types.Var
	// Replaces maps a function to an earlier one whose callers are to reach it from now on.
	Replaces map[*types.Func]*types.Func
	// Extends maps a function to the method that it adds to a type of an earlier unit.
	Extends map[*types.Func]*types.Func
	// Generic says that later units may be lowered together with parts of this one.
	Generic bool
	// Program says that it is a file with a package clause, which sees none of the session's names.
	Program bool
	// Warnings are those of a script, ready to show. A cell has its own.
	Warnings []string

	text     syntax.Cell
	borrowed map[ast.Decl]syntax.Cell // the texts of declarations that come from earlier cells
	written  map[ast.Node]ast.Node    // the methods that functions stand for
}

// AsWritten returns a function's declaration or literal in the shape that the user gave it, and the text that it stands in.
func (u *Unit) AsWritten(function ast.Node) (ast.Node, syntax.Cell) {
	for declaration, text := range u.borrowed {
		if declaration.Pos() <= function.Pos() && function.Pos() < declaration.End() {
			return function, text
		}
	}
	return cmp.Or(u.written[function], function), u.text
}

// New returns a checker with no names.
func New() *Checker {
	return &Checker{
		Files:     token.NewFileSet(),
		packages:  map[string]*types.Package{},
		names:     map[string]types.Object{},
		users:     users{},
		generic:   map[*types.Package]*Unit{},
		truncated: notation.Truncated{},
	}
}

// Source returns the unit of a package that has generic code, and nil for any other.
func (c *Checker) Source(pkg *types.Package) *Unit { return c.generic[pkg] }

// DropSource forgets the unit of a package that can be instantiated no more.
func (c *Checker) DropSource(pkg *types.Package) { delete(c.generic, pkg) }

// Script checks a file with a package clause.
func (c *Checker) Script(name, text string) (*Unit, error) {
	file, err := syntax.File(c.Files, name, text)
	if err != nil {
		return nil, err
	}
	if file.Name.Name != "main" {
		return nil, c.Errorf(file.Name.Pos(), "package %s is not a program; a script is package main", file.Name.Name)
	}
	if err := checkExpansion(c, file.Decls, types.Universe.Lookup); err != nil {
		return nil, err
	}
	unit, faults := c.check(types.NewPackage("main", "main"), file)
	if len(faults) > 0 {
		notation.HintAtCalls(file, unit.Info, faults)
		c.suggest(unit, faults, nil, nil)
		return nil, report(faults)
	}
	if err := c.checkImports(file.Decls); err != nil {
		return nil, err
	}
	unit.Program, unit.text = true, syntax.Cell{Text: text, File: name, Line: 1}
	unit.Warnings = c.worded(notation.Warnings(file, unit.Info, nil, c.truncated))
	var found bool
	if unit.Entry, found = unit.Package.Scope().Lookup("main").(*types.Func); !found {
		return nil, c.Errorf(file.Name.Pos(), "function main is undeclared in the main package")
	}
	return unit, nil
}

// Errorf returns an error that starts with a position.
func (c *Checker) Errorf(pos token.Pos, format string, args ...any) error {
	return fmt.Errorf("%s: %s", c.Files.Position(pos), fmt.Sprintf(format, args...))
}

func (c *Checker) check(pkg *types.Package, files ...*ast.File) (*Unit, []types.Error) {
	unit := &Unit{Package: pkg, Files: files, Info: &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}}
	var faults []types.Error
	config := &types.Config{
		Importer: importer{c},
		Sizes:    types.SizesFor("gc", runtime.GOARCH),
		Error: func(err error) {
			if fault, ok := errors.AsType[types.Error](err); ok {
				faults = append(faults, fault)
			}
		},
	}
	_ = types.NewChecker(config, c.Files, pkg, unit.Info).Files(files) // the first of faults
	return unit, faults
}

func report(faults []types.Error) error {
	// A fault that starts with a tab goes on from the one before it.
	faults = slices.DeleteFunc(faults, func(e types.Error) bool { return strings.HasPrefix(e.Msg, "\t") })
	slices.SortStableFunc(faults, func(a, b types.Error) int { return int(a.Pos - b.Pos) })
	var list []error
	for _, fault := range faults[:min(len(faults), maxErrors)] {
		list = append(list, fault)
	}
	return errors.Join(list...)
}

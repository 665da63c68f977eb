package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// ProbeName marks the place that Probe reports on: alone, or as the member in a selector.
const ProbeName = "xreplProbe"

// Probe is what the checker knows at one place in a cell.
type Probe struct {
	Names   map[string]types.Object // that the cell has declared and that are in scope there
	Operand types.TypeAndValue      // what stands before the dot
	Package *types.Package          // if that is a package
}

// Probe checks a cell that may have faults up to ProbeName. It changes nothing.
func (c *Checker) Probe(text string, outputs Outputs) (Probe, bool) {
	base := c.Files.Base()
	runs, err := syntax.Cell{Text: text, File: ProbeName, Line: 1}.Parse(c.Files)
	for end := c.Files.Base(); base < end; {
		file := c.Files.File(token.Pos(base))
		defer c.Files.RemoveFile(file)
		base += file.Size() + 1
	}
	if err != nil {
		return Probe{}, false
	}
	cell := &Cell{checker: c, outputs: outputs, names: map[string]types.Object{}, scope: c.names}
	defer cell.Discard()
	for _, run := range runs {
		declarations := run.Declarations
		if len(run.Statements) > 0 {
			declarations = []ast.Decl{entryOf(run.Statements)}
		}
		if len(declarations) == 0 {
			continue
		}
		unit, _ := cell.check(cell.withoutLateMethods(declarations))
		if probe, found := cell.probeIn(unit); found {
			return probe, true
		}
		maps.Copy(cell.names, cell.declaredIn(unit, declarations))
	}
	return Probe{}, false
}

// withoutLateMethods makes functions of the methods of earlier types.
func (c *Cell) withoutLateMethods(list []ast.Decl) []ast.Decl {
	list = slices.Clone(c.withGenericReceivers(list))
	own := c.declaredBy(list)
	for i, declaration := range list {
		if name := receiverName(declaration); name != "" && !slices.Contains(own, name) {
			list[i] = asFunction(declaration.(*ast.FuncDecl))
		}
	}
	return list
}

func (c *Cell) declaredIn(unit *Unit, declarations []ast.Decl) map[string]types.Object {
	names := map[string]types.Object{}
	scope, declared := unit.Info.Scopes[unit.Files[0]], c.declaredBy(declarations)
	if entry, ok := declarations[0].(*ast.FuncDecl); ok && entry.Name.Name == entryName {
		scope = unit.Info.Scopes[entry.Type]
		declared = scope.Names()
	}
	for _, name := range declared {
		if _, object := scope.LookupParent(name, token.NoPos); object != nil && token.IsIdentifier(name) {
			names[name] = object
		}
	}
	return names
}

func (c *Cell) probeIn(unit *Unit) (probe Probe, found bool) {
	var scope *types.Scope
	ast.PreorderStack(unit.Files[0], nil, func(node ast.Node, stack []ast.Node) bool {
		name, ok := node.(*ast.Ident)
		if !ok || name.Name != ProbeName || found {
			return true
		}
		found, probe.Names = true, maps.Clone(c.names)
		if selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok {
			probe.Operand = unit.Info.Types[selector.X]
			if imported, ok := unit.Info.Uses[leaf(selector.X)].(*types.PkgName); ok {
				probe.Package = imported.Imported()
			}
		}
		for _, outer := range stack {
			switch function := outer.(type) {
			case *ast.FuncDecl:
				outer = function.Type
			case *ast.FuncLit:
				outer = function.Type
			}
			scope = cmp.Or(unit.Info.Scopes[outer], scope)
		}
		for outer := scope; outer != nil && outer != types.Universe; outer = outer.Parent() {
			for _, visible := range outer.Names() {
				if _, object := scope.LookupParent(visible, name.Pos()); object != nil && token.IsIdentifier(visible) {
					probe.Names[visible] = object
				}
			}
		}
		return true
	})
	return probe, found
}

// Package returns a package that cells may import.
func (c *Checker) Package(path string) (*types.Package, error) {
	return importer{Checker: c}.Import(path)
}

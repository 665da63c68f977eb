package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/notation"
	"github.com/xrepl-go/xrepl/interp/internal/symbols"
	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// Cell is a checked cell, whose names no other cell sees before Commit.
type Cell struct {
	Units []*Unit
	// Values are the variables that take the values of the last expression, if it is to be shown.
	Values []*types.Var
	// Last is the function or method that the last expression calls, if any.
	Last types.Object
	// Shared are the variables of earlier cells that it declares again in their old memory.
	Shared []*types.Var

	warnings           []types.Error
	ifShown, ifUnshown []types.Error        // warnings about the last expression
	remarks            map[token.Pos]string // of the run that is being checked

	text     syntax.Cell
	borrowed map[ast.Decl]syntax.Cell // see Unit

	checker *Checker
	outputs Outputs
	names   map[string]types.Object
	scope   map[string]types.Object // the earlier names that it sees
	users   users
	mode    Mode
	undo    []func()

	onlyDeclares bool
}

// Mode says how a cell is to run.
type Mode struct {
	Apart     bool // its declarations touch no earlier variable
	Postpones bool // its deferred calls wait for the end of a script
}

// Cell checks a cell. Unless it fails, the caller must Commit or Discard the result.
func (c *Checker) Cell(source syntax.Cell, outputs Outputs, mode Mode) (*Cell, error) {
	cell := &Cell{text: source, checker: c, outputs: outputs, mode: mode, names: map[string]types.Object{}, scope: c.names, users: users{}}
	if err := cell.checkRuns(source); err != nil {
		cell.Discard()
		return nil, err
	}
	cell.warnOfOld()
	return cell, nil
}

// Screen finds the faults of a cell that no earlier cell can mend: its syntax and its imports.
func (c *Checker) Screen(source syntax.Cell) error {
	files := token.NewFileSet()
	runs, err := source.Parse(files)
	for _, run := range runs {
		for _, declaration := range run.Declarations {
			group, ok := declaration.(*ast.GenDecl)
			if !ok || group.Tok != token.IMPORT {
				continue
			}
			for _, spec := range group.Specs {
				quoted := spec.(*ast.ImportSpec).Path
				path, _ := strconv.Unquote(quoted.Value) // the parser has checked it
				if _, err := (importer{Checker: c}).Import(path); err != nil {
					return fmt.Errorf("%s: could not import %s (%w)", files.Position(quoted.Pos()), path, err)
				}
			}
		}
	}
	return err
}

func (c *Cell) checkRuns(source syntax.Cell) error {
	runs, err := source.Parse(c.checker.Files)
	if err != nil {
		return err
	}
	c.onlyDeclares = len(runs) == 1 && runs[0].Declarations != nil
	for i, run := range runs {
		if err := cmp.Or(checkExpansion(c.checker, run.Declarations, c.lookup), checkExpansion(c.checker, run.Statements, c.lookup)); err != nil {
			return err
		}
		if c.remarks = run.Remarks; run.Declarations != nil {
			err = c.declarations(run.Declarations)
		} else {
			err = c.statements(run.Statements, i == len(runs)-1)
		}
		if err != nil {
			return err
		}
	}
	if len(runs) > 0 && !c.mode.Postpones {
		c.warnOfDefer(runs[len(runs)-1].Statements)
	}
	return nil
}

// warnOfDefer warns of a defer that ends its cell, and so defers nothing.
func (c *Cell) warnOfDefer(statements []ast.Stmt) {
	if len(statements) == 0 {
		return
	}
	if last, ok := statements[len(statements)-1].(*ast.DeferStmt); ok {
		c.warnings = append(c.warnings, types.Error{
			Pos: last.Defer, Msg: "this deferred call runs at the end of the cell, which is now; make the call itself when it is due",
		})
	}
}

// Names returns the objects that the cell binds.
func (c *Cell) Names() map[string]types.Object { return c.names }

// Commit binds the cell's names, and returns the objects that have lost theirs.
func (c *Cell) Commit() (unbound []types.Object) {
	c.commitUsers()
	for name, object := range c.names {
		if old := c.checker.names[name]; old != nil && old != object {
			unbound = append(unbound, old)
		}
		c.checker.names[name] = object
	}
	return unbound
}

// Discard takes back what checking the cell has changed.
func (c *Cell) Discard() {
	for _, undo := range slices.Backward(c.undo) {
		undo()
	}
}

// Names returns the objects that committed cells have bound. The caller must not change the map.
func (c *Checker) Names() map[string]types.Object { return c.names }

// Unbind forgets a name.
func (c *Checker) Unbind(name string) { delete(c.names, name) }

func (c *Cell) lookup(name string) types.Object {
	if object := c.names[name]; object != nil {
		return object
	}
	return c.scope[name]
}

// check checks declarations in the scope of the earlier names, mending what is notation and not Go.
func (c *Cell) check(declarations []ast.Decl) (*Unit, []types.Error) {
	for {
		pkg := types.NewPackage("main", "main")
		file := &ast.File{Name: ast.NewIdent("main"), Decls: append([]ast.Decl{c.bringIn(pkg, declarations)}, declarations...)}
		unit, faults := c.checker.check(pkg, file)
		faults = slices.DeleteFunc(faults, func(e types.Error) bool {
			return strings.Contains(e.Msg, " imported ") && strings.HasSuffix(e.Msg, "not used")
		})
		if len(faults) > 0 && (c.nameOutputs(file, faults) || nameFields(unit, faults)) {
			continue
		}
		if !notation.Rewrite(file, unit.Info, c.checker.arrayType) {
			faults = c.checker.placed(notation.Review(file, unit.Info, faults))
			c.explainOldTypes(unit, faults)
			c.suggest(unit, faults)
			return unit, faults
		}
	}
}

// bringIn puts the earlier names that declarations mention in a package's scope, and returns the
// imports that they need. The cost of a cell thus does not grow with the session.
func (c *Cell) bringIn(pkg *types.Package, declarations []ast.Decl) *ast.GenDecl {
	mentioned := map[string]token.Pos{}
	selected := map[string][]string{}
	for _, declaration := range declarations {
		ast.Inspect(declaration, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Ident:
				mentioned[node.Name] = node.Pos()
			case *ast.SelectorExpr:
				selected[leaf(node.X).Name] = append(selected[leaf(node.X).Name], node.Sel.Name)
			}
			return true
		})
	}
	for _, name := range c.declaredBy(declarations) {
		delete(mentioned, name)
	}
	imports := &ast.GenDecl{Tok: token.IMPORT}
	for _, name := range slices.Sorted(maps.Keys(mentioned)) {
		path, standard := symbols.Path(name)
		if name == syntax.Sugar {
			path, standard = notation.SugarPath, true
		}
		switch object := c.lookup(name).(type) {
		case nil:
			if !standard || selected[name] == nil {
				continue
			}
			path = c.checker.version(path, selected[name])
		case *types.PkgName:
			path = object.Imported().Path()
		default:
			pkg.Scope().Insert(object)
			continue
		}
		at := mentioned[name]
		imports.Specs = append(imports.Specs, &ast.ImportSpec{
			Name: &ast.Ident{Name: name, NamePos: at},
			Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(path), ValuePos: at},
		})
	}
	return imports
}

// version returns a package's path, or that of its second version if only that has one of the members.
func (c *Checker) version(path string, members []string) string {
	has := func(path, member string) bool {
		pkg, err := importer{Checker: c}.Import(path)
		return err == nil && pkg.Scope().Lookup(member) != nil
	}
	if slices.ContainsFunc(members, func(member string) bool { return !has(path, member) && has(path+"/v2", member) }) {
		return path + "/v2"
	}
	return path
}

// leaf returns the expression if it is a name, and else the blank name.
func leaf(expression ast.Expr) *ast.Ident {
	if name, ok := expression.(*ast.Ident); ok {
		return name
	}
	return ast.NewIdent("_")
}

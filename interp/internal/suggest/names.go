package suggest

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/members"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
)

// maxFaults is how many faults get a suggestion.
const maxFaults = 20

// Context is a checked file, and the names around it.
type Context struct {
	File     *ast.File
	Info     *types.Info
	Names    []string       // of earlier cells
	Packages []string       // that need no import
	Arrays   *types.Package // xarray
}

// IsAboutName reports whether Improve has anything to do with a fault.
func IsAboutName(fault types.Error) bool {
	return strings.Contains(fault.Msg, "undefined") || strings.HasPrefix(fault.Msg, "unknown field ")
}

// Improve adds a suggestion to each fault that is about a wrong name, if there is one to make.
func (c Context) Improve(faults []types.Error) {
	wrong := map[token.Pos]*types.Error{}
	for i, fault := range faults {
		if len(wrong) < maxFaults && IsAboutName(fault) {
			wrong[fault.Pos] = &faults[i]
		}
	}
	ast.PreorderStack(c.File, nil, func(node ast.Node, stack []ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && wrong[name.Pos()] != nil && strings.Contains(wrong[name.Pos()].Msg, name.Name) && c.Info.Uses[name] == nil {
			c.improve(wrong[name.Pos()], name, stack)
			delete(wrong, name.Pos())
		}
		return len(wrong) > 0
	})
}

func (c Context) improve(fault *types.Error, name *ast.Ident, stack []ast.Node) {
	var meant string
	switch parent := stack[len(stack)-1].(type) {
	case *ast.SelectorExpr:
		if parent.Sel == name {
			meant = c.member(parent)
		} else if !slices.Contains(numpyModules, name.Name) {
			meant = Closest(name.Name, slices.Concat(c.visible(name, stack), c.Packages))
		} else if meant = fromNumPy(lastSelected(stack), c.Arrays); meant == "" {
			fault.Msg += "; the array package is xp, and it has no " + lastSelected(stack)
		}
	case *ast.KeyValueExpr:
		if strings.HasPrefix(fault.Msg, "unknown field ") {
			meant = Closest(name.Name, selectable(c.Info.TypeOf(stack[len(stack)-2].(ast.Expr))))
		} else {
			meant = c.variable(name, stack)
		}
	case *ast.IndexExpr:
		if name.Name == "Out" && parent.X == name {
			fault.Msg += "; its index must be a cell's number written out, as in Out[3], and _ is the latest output"
		} else {
			meant = c.variable(name, stack)
		}
	case *ast.AssignStmt:
		if meant = c.variable(name, stack); meant == "" && parent.Tok == token.ASSIGN && slices.Contains(parent.Lhs, ast.Expr(name)) {
			fault.Msg += "; declare it with :="
		}
	default:
		meant = c.variable(name, stack)
	}
	if meant != "" {
		for _, aside := range []string{" (type ", " (but have ", ", but does have "} {
			if at := strings.LastIndex(fault.Msg, aside); at >= 0 {
				fault.Msg = fault.Msg[:at]
			}
		}
		fault.Msg += "; did you mean " + meant + "?"
	}
}

// lastSelected returns rand for the np in np.random.rand.
func lastSelected(stack []ast.Node) (name string) {
	for _, node := range slices.Backward(stack) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok {
			break
		}
		name = selector.Sel.Name
	}
	return name
}

func (c Context) variable(name *ast.Ident, stack []ast.Node) string {
	visible := c.visible(name, stack)
	meant := cmp.Or(Closest(name.Name, visible), python[name.Name])
	if _, called := stack[len(stack)-1].(*ast.CallExpr); called && meant == "" {
		if function := sameName(name.Name, exported(c.Arrays)); function != "" {
			return "xp." + function
		}
	}
	if python[name.Name] != "" && types.Universe.Lookup(meant) != nil {
		return python[name.Name]
	}
	return cmp.Or(meant, Closest(name.Name, types.Universe.Names()))
}

// visible returns the user's names that are in scope at a name.
func (c Context) visible(name *ast.Ident, stack []ast.Node) []string {
	names := slices.Concat(c.Names, c.Info.Scopes[c.File].Parent().Names())
	for _, node := range stack {
		switch function := node.(type) {
		case *ast.FuncDecl:
			node = function.Type
		case *ast.FuncLit:
			node = function.Type
		}
		if scope := c.Info.Scopes[node]; scope != nil {
			names = append(names, slices.DeleteFunc(scope.Names(), func(n string) bool { return scope.Lookup(n).Pos() > name.Pos() })...)
		}
	}
	return slices.DeleteFunc(names, func(n string) bool { return !token.IsIdentifier(n) })
}

func (c Context) member(selector *ast.SelectorExpr) string {
	name := selector.Sel.Name
	qualifier, _ := selector.X.(*ast.Ident)
	if pkg, ok := c.Info.Uses[qualifier].(*types.PkgName); ok {
		if pkg.Imported() == c.Arrays {
			if meant := fromNumPy(name, c.Arrays); meant != "" {
				return strings.Replace(meant, "xp.", pkg.Name()+".", 1)
			}
		}
		if meant := Closest(name, exported(pkg.Imported())); meant != "" {
			return pkg.Name() + "." + meant
		}
		return ""
	}
	owner := c.Info.TypeOf(selector.X)
	if notation.IsArray(owner) {
		if method := sameName(name, selectable(owner)); method != "" {
			return method + emptyCall(owner, method, name)
		}
		if phrase := phrases[fold(name)]; phrase != "" {
			return phrase
		}
	}
	return Closest(name, selectable(owner))
}

// emptyCall returns the parentheses that one of NumPy's attributes lacks.
func emptyCall(array types.Type, method, written string) string {
	found, _, _ := types.LookupFieldOrMethod(array, true, nil, method)
	if !token.IsExported(written) && found.(*types.Func).Signature().Params().Len() == 0 {
		return "()"
	}
	return ""
}

func exported(pkg *types.Package) []string { return slices.Sorted(maps.Keys(members.OfPackage(pkg))) }

// selectable returns the fields and methods of a type, which is nil if the checker has found none.
func selectable(t types.Type) []string {
	if t == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(members.OfType(t, true)))
}

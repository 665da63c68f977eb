package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/notation"
)

// Moves is a name that no variable has. A Flow reads it if the cell calls Fetch, Acquire, Evict or Spawn, which move
// the copies of an array.
const Moves = "(moves)"

// Flow is which names at the top level a cell depends on.
type Flow struct {
	Reads     []string // before the cell has given them a value
	Later     []string // what its functions read, whenever they are called
	Assigned  []string // by a statement of its own, and not declared
	Receivers []string // the types to which it adds a method
}

// FlowOf returns the flow of a cell.
func FlowOf(cell *check.Cell) Flow {
	f := &flowWalker{fresh: map[string]bool{}}
	for _, f.unit = range cell.Units {
		for _, declaration := range f.unit.Files[0].Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && f.unit.Info.Defs[function.Name] == f.unit.Entry {
				for _, statement := range function.Body.List {
					f.statement(statement)
				}
			} else {
				f.read(declaration, false)
			}
		}
		for _, method := range f.unit.Extends {
			receiver := method.Signature().Recv().Type()
			if pointer, ok := receiver.(*types.Pointer); ok {
				receiver = pointer.Elem()
			}
			f.Receivers = append(f.Receivers, types.Unalias(receiver).(*types.Named).Obj().Name())
		}
	}
	f.Assigned = slices.DeleteFunc(f.Assigned, func(name string) bool { return cell.Names()[name] != nil })
	return f.Flow
}

type flowWalker struct {
	Flow
	unit  *check.Unit
	fresh map[string]bool // the names that earlier statements have set
}

func (f *flowWalker) statement(statement ast.Stmt) {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || assignment.Tok != token.ASSIGN && assignment.Tok != token.DEFINE {
		f.read(statement, false)
		return
	}
	if name, ok := assignment.Rhs[0].(*ast.Ident); ok && name.Pos() == assignment.Pos() { // the x := x by which package check shares a variable
		return
	}
	for _, value := range assignment.Rhs {
		f.read(value, false)
	}
	for _, target := range assignment.Lhs {
		if name, ok := target.(*ast.Ident); !ok {
			f.read(target, false)
		} else if f.fresh[name.Name] = true; f.nameOf(f.unit.Info.Uses[name]) != "" {
			f.Assigned = append(f.Assigned, name.Name)
		}
	}
}

func (f *flowWalker) read(root ast.Node, later bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec: // each unit repeats those of the session
			return false
		case *ast.FuncLit, *ast.FuncDecl:
			if !later {
				f.read(node, true)
			}
			return later
		case *ast.Ident:
			if defined := f.nameOf(f.unit.Info.Defs[node]); defined != "" {
				f.fresh[defined] = true
			}
			name := f.nameOf(f.unit.Info.Uses[node])
			if name != "" && later {
				f.Later = append(f.Later, name)
			}
			if name != "" && !f.fresh[name] {
				f.Reads = append(f.Reads, name)
			}
		}
		return true
	})
}

// nameOf returns the name under which the session knows an object, or Moves, or "".
func (f *flowWalker) nameOf(object types.Object) string {
	variable, _ := object.(*types.Var)
	_, imported := object.(*types.PkgName)
	switch {
	case object == nil || object.Pkg() == nil:
	case object.Pkg().Path() == notation.ArrayPath && slices.Contains([]string{"Fetch", "Acquire", "Evict", "Spawn"}, object.Name()):
		return Moves
	case imported, f.unit.Hoisted[variable] != nil, object.Pkg().Path() == "main" && object.Parent() == object.Pkg().Scope():
		return object.Name()
	}
	return ""
}

package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// users holds the session's names that each function uses. The key is "f" for a function, "T.m" for a method, the
// variable's name for a literal in f := func…, and "" for all other code.
type users map[string]map[string]bool

func (u users) add(user, name string) {
	if u[user] == nil {
		u[user] = map[string]bool{}
	}
	u[user][name] = true
}

// of returns the users of a name, sorted.
func (u users) of(name string) (list []string) {
	for user, names := range u {
		if names[name] {
			list = append(list, user)
		}
	}
	slices.Sort(list)
	return list
}

// unbind is for a name that gets a new object. No code uses that yet. The name's old function or methods may still
// be called, and so become code without a name.
func (u users) unbind(name string) {
	for user, names := range u {
		delete(names, name)
		if owner, _, _ := strings.Cut(user, "."); owner == name {
			delete(u, user)
			for used := range names {
				u.add("", used)
			}
		}
	}
}

func (c *Cell) isUsed(name string) bool {
	return c.users.of(name) != nil || c.checker.users.of(name) != nil
}

// noteUsers records the names that the functions of a unit use, once the unit has bound its own.
func (c *Cell) noteUsers(unit *Unit) {
	note := func(user string, code ast.Node) {
		ast.Inspect(code, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok {
				object := unit.Info.Uses[name]
				if local, ok := object.(*types.Var); ok && unit.Hoisted[local] != nil {
					object = unit.Hoisted[local]
				}
				if object != nil && object == c.lookup(name.Name) {
					c.users.add(user, name.Name)
				}
			}
			return true
		})
	}
	for _, declaration := range unit.Files[0].Decls {
		switch function, ok := declaration.(*ast.FuncDecl); {
		case !ok:
		case function.Name.Name == entryName:
			for _, statement := range function.Body.List {
				literalsIn(statement, note)
			}
		default:
			user := strings.TrimPrefix(receiverName(function)+"."+function.Name.Name, ".")
			c.users[user] = map[string]bool{}
			note(user, function)
		}
	}
}

func literalsIn(statement ast.Stmt, note func(user string, code ast.Node)) {
	if short, ok := statement.(*ast.AssignStmt); ok && len(variablesOf(short)) == 1 {
		if literal, ok := short.Rhs[0].(*ast.FuncLit); ok {
			note(variablesOf(short)[0].Name, literal)
			return
		}
	}
	ast.Inspect(statement, func(node ast.Node) bool {
		_, literal := node.(*ast.FuncLit)
		if literal {
			note("", node)
		}
		return !literal
	})
}

// leavesBehind reports whether earlier code keeps the old object of a name that the cell binds.
func (c *Cell) leavesBehind(name string) bool {
	old, object := c.checker.names[name], c.names[name]
	if old == nil || old == object {
		return false
	}
	_, was := old.(*types.Func)
	_, is := object.(*types.Func)
	return !was || !is || !types.Identical(old.Type(), object.Type())
}

// warnOfOld names the earlier functions that will not see what the cell declares again.
func (c *Cell) warnOfOld() {
	for name, object := range c.names {
		if !c.leavesBehind(name) {
			continue
		}
		kind, typed := kindOf(c.checker.names[name])
		stale := slices.DeleteFunc(c.checker.users.of(name), func(user string) bool {
			owner, _, _ := strings.Cut(user, ".")
			return user == "" || c.users[user] != nil || c.names[owner] != nil
		})
		if kind == "" || len(stale) == 0 {
			continue
		}
		who, them := stale[0]+" keeps", "it"
		if len(stale) > 1 {
			who, them = strings.Join(stale, ", ")+" keep", "them"
		}
		c.warnings = append(c.warnings, types.Error{
			Pos: object.Pos(), Msg: fmt.Sprintf("%s the old %s %s%s; declare %s again to use the new one", who, kind, name, typed, them),
		})
	}
}

// kindOf returns the kind of an old object, if it is one to warn of, and the words for its type.
func kindOf(old types.Object) (kind, typed string) {
	switch old.(type) {
	case *types.Const:
		return "constant", ""
	case *types.Var:
		kind = "variable"
	case *types.Func:
		kind = "function"
	}
	return kind, ", of type " + types.TypeString(old.Type(), (*types.Package).Name)
}

// commitUsers hands the cell's users to the session. It must come before the names are bound.
func (c *Cell) commitUsers() {
	for name := range c.names {
		if c.leavesBehind(name) {
			c.checker.users.unbind(name)
		}
	}
	for name := range c.users[""] {
		c.checker.users.add("", name)
	}
	delete(c.users, "")
	maps.Copy(c.checker.users, c.users)
}

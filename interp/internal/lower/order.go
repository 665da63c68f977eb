package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Go does not say whether x is read before or after the call in fmt.Println(x, change(&x)). go/ssa
// reads it before, and the Go compiler after; programs are written against the compiler.

// maxCalls is how many calls of one statement reads are moved past, which bounds the time for a long literal.
const maxCalls = 100

// statementsOf returns the parts of a function within which reads and calls are unordered, by position.
func statementsOf(source *ssa.Function) []ast.Node {
	var found []ast.Node
	if source.Syntax() == nil {
		return nil
	}
	ast.Inspect(source.Syntax(), func(node ast.Node) bool {
		switch node.(type) {
		case *ast.FuncLit:
			return node == source.Syntax()
		case *ast.AssignStmt, *ast.ReturnStmt, *ast.ValueSpec, *ast.SendStmt, ast.Expr:
			if _, signature := node.(*ast.FuncType); !signature {
				found = append(found, node)
			}
			return false
		}
		return true
	})
	return found
}

// readLate moves a statement's reads of memory to after its calls, unless a call needs them.
func readLate(b *ssa.BasicBlock, statements []ast.Node) {
	calls := map[int]int{} // of each statement
	for n := range b.Instrs {
		call, ok := b.Instrs[n].(*ssa.Call)
		if !ok {
			continue
		}
		at, found := slices.BinarySearchFunc(statements, call.Pos(), locate)
		if !found {
			continue
		}
		if calls[at]++; calls[at] > maxCalls {
			continue
		}
		var stay, move []ssa.Instruction
		needed := map[ssa.Value]bool{}
		first := n
		for ; first >= 0; first-- {
			i := b.Instrs[first]
			inside := locate(statements[at], i.Pos()) == 0
			if i.Pos().IsValid() && !inside {
				break
			}
			if !needed[product(i)] && movable(i, inside) {
				move = append(move, i)
				continue
			}
			stay = append(stay, i)
			for _, operand := range i.Operands(nil) {
				needed[*operand] = true
			}
		}
		reordered := append(move, stay...)
		slices.Reverse(reordered)
		copy(b.Instrs[first+1:], reordered)
	}
}

func locate(node ast.Node, pos token.Pos) int {
	switch {
	case node.End() <= pos:
		return -1
	case node.Pos() > pos:
		return 1
	}
	return 0
}

// product returns what an instruction makes: its value, or the variable that it stores to.
func product(instruction ssa.Instruction) ssa.Value {
	store, ok := instruction.(*ssa.Store)
	if !ok {
		v, _ := instruction.(ssa.Value)
		return v
	}
	for address := store.Addr; ; {
		switch part := address.(type) {
		case *ssa.FieldAddr:
			address = part.X
		case *ssa.IndexAddr:
			address = part.X
		default:
			return address
		}
	}
}

// movable reports whether the compiler would put off the instruction. One that reads memory must be
// known to belong to the statement.
func movable(instruction ssa.Instruction, inStatement bool) bool {
	// A value that nothing uses is a test for nil, as in &*p.
	if v, ok := instruction.(ssa.Value); ok && (len(*v.Referrers()) == 0 || slices.ContainsFunc(*v.Referrers(), copiesEarly)) {
		return false
	}
	switch i := instruction.(type) {
	case *ssa.UnOp:
		return i.Op != token.ARROW && inStatement
	case *ssa.Lookup, *ssa.BinOp, *ssa.Field, *ssa.Index:
		return inStatement
	case *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	case *ssa.Convert:
		_, fromBasic := i.X.Type().Underlying().(*types.Basic)
		return fromBasic
	case *ssa.Store:
		return inStatement && isLiteral(product(i))
	case *ssa.Slice:
		return inStatement && isLiteral(i.X)
	}
	return false
}

func isLiteral(v ssa.Value) bool {
	variable, ok := v.(*ssa.Alloc)
	return ok && (variable.Comment == "complit" || variable.Comment == "slicelit")
}

// copiesEarly reports whether the instruction puts in an interface a value of a kind that the compiler
// copies to the heap where it stands.
func copiesEarly(instruction ssa.Instruction) bool {
	conversion, ok := instruction.(*ssa.MakeInterface)
	if !ok {
		return false
	}
	switch t := conversion.X.Type().Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsComplex|types.IsBoolean) != 0 || t.Kind() == types.Int8 || t.Kind() == types.Uint8
	case *types.Struct, *types.Array:
		return true
	}
	return false
}

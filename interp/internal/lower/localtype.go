package lower

import (
	"go/ast"
	"go/token"
	"go/types"
)

// localType describes a type that is declared in a function, for mirror.Map.Local.
// go/ssa copies a local type for each instance of its function, so
// it is known by its position, and is first met while that instance is lowered.
func (k *link) localType(name *types.TypeName) (arguments []types.Type, number int) {
	if k.localTypes == nil {
		k.localTypes = numberLocalTypes(k.unit.Files[0])
	}
	function := k.lowering
	for function != nil && function.Parent() != nil {
		function = function.Parent()
	}
	if function != nil && function.Syntax() != nil && locate(function.Syntax(), name.Pos()) == 0 {
		arguments = function.TypeArgs()
	}
	return arguments, k.localTypes[name.Pos()]
}

func numberLocalTypes(file *ast.File) map[token.Pos]int {
	numbers := map[token.Pos]int{}
	ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
		const topLevel = 2 // the file and the declaration
		if spec, ok := node.(*ast.TypeSpec); ok && len(around) > topLevel && !spec.Assign.IsValid() {
			numbers[spec.Name.Pos()] = len(numbers) + 1
		}
		return true
	})
	return numbers
}

package notation

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// rewriteOnce checks some statements in which a, b and c are arrays, and gives them one round.
func rewriteOnce(t *testing.T, statements string) *ast.BlockStmt {
	t.Helper()
	files, arrays, main := token.NewFileSet(), types.NewPackage(ArrayPath, "xarray"), types.NewPackage("main", "main")
	named := types.NewNamed(types.NewTypeName(0, arrays, "Array", nil), types.NewStruct(nil, nil), nil)
	array := types.NewPointer(named)
	result := types.NewTuple(types.NewParam(0, arrays, "", array))
	named.AddMethod(types.NewFunc(0, arrays, "Copy", types.NewSignatureType(result.At(0), nil, nil, nil, result, false)))
	for _, name := range []string{"a", "b", "c"} {
		main.Scope().Insert(types.NewVar(0, main, name, array))
	}
	runs, err := syntax.Cell{Text: "func same[T any](x T) T { return x }\nfunc listOf[T any](x T) []T { return nil }\nfunc f() {" + statements + "}", Line: 1}.Parse(files)
	if err != nil {
		t.Fatal(err)
	}
	file := &ast.File{Name: ast.NewIdent("main"), Decls: runs[0].Declarations}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	_ = types.NewChecker(&types.Config{Error: func(error) {}}, files, main, info).Files([]*ast.File{file}) // notation is a fault
	Rewrite(file, info, func() types.Type { return array })
	return file.Decls[2].(*ast.FuncDecl).Body
}

// grouped writes the calls for operators with a pair of parentheses each.
func grouped(e ast.Expr) string {
	switch name, args := callOf(ast.Unparen(e)); name {
	case "Binary":
		return fmt.Sprintf("(%s %s %s)", grouped(args[1]), operatorIn(args[0]), grouped(args[2]))
	case "Unary":
		return fmt.Sprintf("(%s%s)", operatorIn(args[0]), grouped(args[1]))
	}
	return types.ExprString(e)
}

func TestOperatorsGroupAsInPython(t *testing.T) {
	cases, err := os.ReadFile("testdata/precedence.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(cases)), "\n")[1:] {
		expression, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if got := grouped(rewriteOnce(t, "_ = "+expression).List[0].(*ast.AssignStmt).Rhs[0]); got != want {
			t.Errorf("%s groups as %s, want %s", expression, got, want)
		}
	}
}

func TestOneRoundCarriesTypesThroughAChainOfStatements(t *testing.T) {
	steps := []string{
		"@ := #*2", "var @ = #[1:] + #[:-1]", "@ := (# == #).Copy()", "@ := same(-#)", "@ := 2**#",
		"@s := append(list, #+1); @ := @s[0]", "@p := &#; @ := (*@p)[::2]", "@ := #[0, 1]",
	}
	statements := "list := listOf(a); v0 := a\n"
	for i := range 5 * len(steps) {
		statements += strings.NewReplacer("@", fmt.Sprint("v", i+1), "#", fmt.Sprint("v", i)).Replace(steps[i%len(steps)]) + "\n"
	}
	body := rewriteOnce(t, fmt.Sprintf("%s _ = v%d + 1", statements, 5*len(steps)))
	if name, _ := callOf(body.List[len(body.List)-1].(*ast.AssignStmt).Rhs[0]); name != "Binary" {
		t.Error("the last statement is not rewritten")
	}
}

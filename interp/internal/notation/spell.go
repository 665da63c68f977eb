package notation

import (
	"go/ast"
	"go/types"
	"regexp"
	"strings"

	"github.com/xrepl-go/xrepl/interp/internal/syntax"
)

// maxSpelled is the most runes of an expression that a message of ours quotes.
const maxSpelled = 80

var sugarName = regexp.MustCompile(syntax.Sugar + `\.\w+`)

// spell returns an expression as the user wrote it, up to spacing.
func spell(e ast.Expr) string {
	if member(e) == "Dots" {
		return "..."
	}
	name, args := callOf(e)
	if isPlainPower(name) {
		return spell(args[0]) + "**" + spell(args[1])
	}
	switch name {
	case "Binary":
		if operator := operatorIn(args[0]); operator != "**" {
			return spell(args[1]) + " " + operator + " " + spell(args[2])
		}
		return spell(args[1]) + "**" + spell(args[2])
	case "Unary":
		return operatorIn(args[0]) + spell(args[1])
	case "Index", "At":
		if last := args[len(args)-1]; member(last) == "Dots" && last.Pos() == e.End()-1 {
			args = args[:len(args)-1] // the dots that keepView has added
		}
		if len(args) == 1 {
			return spell(args[0])
		}
		return spell(args[0]) + "[" + spellAll(args[1:]) + "]"
	case "Items", "Uint64", "Float64":
		return spellAll(args)
	case "Span":
		bounds := make([]string, len(args))
		for i, bound := range args {
			if member(bound) != "None" {
				bounds[i] = spell(bound)
			}
		}
		return strings.TrimSuffix(strings.Join(bounds, ":"), ":")
	}
	if name := member(e); name != "" {
		return name
	}
	return respell(types.ExprString(e), e)
}

func spellAll(list []ast.Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = spell(e)
	}
	return strings.Join(texts, ", ")
}

// quote is spell, cut short.
func quote(e ast.Expr) string {
	text := []rune(spell(e))
	if len(text) > maxSpelled {
		return string(text[:maxSpelled]) + "…"
	}
	return string(text)
}

// respell puts the user's notation in a text, where that quotes the calls under a node.
func respell(text string, root ast.Node) string {
	ast.Inspect(root, func(node ast.Node) bool {
		if !strings.Contains(text, syntax.Sugar) {
			return false
		}
		switch name, _ := callOf(node); name {
		case "Binary", "Unary", "Index", "Items", "Power", "IntPow", "FloatPow", "NumberPow":
			if call := types.ExprString(node.(ast.Expr)); strings.Contains(text, call) {
				text = strings.ReplaceAll(text, call, spell(node.(ast.Expr)))
			}
		}
		return true
	})
	return sugarName.ReplaceAllString(text, "the array expression")
}

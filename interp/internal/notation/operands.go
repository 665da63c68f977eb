package notation

import (
	"go/ast"
	"go/token"
	"go/types"
)

// reviewCall judges the operands of rewritten notation.
func (s *survey) reviewCall(node ast.Node) {
	switch name, args := callOf(node); name {
	case "Binary":
		s.reviewOperator(node.(*ast.CallExpr).Lparen, operatorIn(args[0]), args[1], args[2])
	case "Power":
		s.reviewPower(node.(*ast.CallExpr))
	case "Update":
		s.reviewValue(args[2])
	case "Assign":
		s.reviewValue(args[1])
	case "Index", "At":
		for _, item := range args[1:] {
			s.reviewItem(item)
		}
	}
}

func (s *survey) reviewOperator(at token.Pos, operator string, x, y ast.Expr) {
	switch {
	case s.valueType(x) == nil || s.valueType(y) == nil:
	case s.isArray(x) || s.isArray(y):
		s.reviewValue(x)
		s.reviewValue(y)
	case s.uncalled(x) || s.uncalled(y):
	default:
		s.report(at, "%s needs an array on one side, but %s is %s and %s is %s", operator, quote(x), s.typeName(x), quote(y), s.typeName(y))
	}
}

func (s *survey) reviewValue(e ast.Expr) {
	switch underlying(s.valueType(e)).(type) {
	case nil, *types.Slice, *types.Array, *types.Interface, *types.Tuple:
	default:
		if !s.isArray(e) && !s.is(e, types.IsNumeric|types.IsBoolean) && !s.uncalled(e) {
			s.report(e.Pos(), "%s (%s) is not a number, a slice or an array", quote(e), s.typeName(e))
		}
	}
}

func (s *survey) reviewItem(item ast.Expr) {
	if name, bounds := callOf(item); name == "Span" {
		for _, bound := range bounds {
			if !s.mayBeInteger(bound) {
				s.report(bound.Pos(), "the bound %s (%s) is not an integer", quote(bound), s.typeName(bound))
			}
		}
		return
	}
	switch t := s.valueType(item); underlying(t).(type) {
	case *types.Slice, *types.Array:
	default:
		if !s.mayBeInteger(item) && types.Unalias(t).String() != ArrayPath+".Range" && !s.uncalled(item) {
			s.report(item.Pos(), "the index %s (%s) is not an integer, a slice, an index array or a mask", quote(item), s.typeName(item))
		}
	}
}

func (s *survey) mayBeInteger(e ast.Expr) bool {
	t := s.valueType(e)
	return t == nil || member(e) != "" || IsArray(t) || types.IsInterface(t) || s.is(e, types.IsInteger) || s.whole(e) != nil
}

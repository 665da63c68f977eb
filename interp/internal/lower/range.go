package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/rtype"
)

// An iterator walks a map or a string. go/ssa has made plain loops and calls of all other ranges.
type iterator struct {
	entries *reflect.MapIter
	text    string
	offset  int
}

func (f *function) startRange(i *ssa.Range) {
	f.compute(i, func(in []reflect.Value) reflect.Value {
		it := new(iterator)
		if in[0].Kind() == reflect.Map {
			it.entries = rtype.Snapshot(in[0]).MapRange()
		} else {
			it.text = in[0].String()
		}
		return reflect.ValueOf(unsafe.Pointer(it))
	}, f.value(i.X))
}

func (it *iterator) next() (key, value reflect.Value, ok bool) {
	if it.entries != nil {
		if !it.entries.Next() {
			return key, value, false
		}
		return it.entries.Key(), it.entries.Value(), true
	}
	r, size := utf8.DecodeRuneInString(it.text[it.offset:])
	it.offset += size
	return reflect.ValueOf(it.offset - size), reflect.ValueOf(r), size > 0
}

func (f *function) next(i *ssa.Next) {
	defer f.lockMap(i.Iter.(*ssa.Range).X)()
	results := f.results(i)
	out := typesOf(results)
	wanted := func(n int) bool { return i.Type().(*types.Tuple).At(n).Type() != types.Typ[types.Invalid] }
	wantsKey, wantsValue := wanted(1), wanted(2)
	f.helper(results, func(in []reflect.Value) []reflect.Value {
		key, value, ok := (*iterator)(in[0].UnsafePointer()).next()
		if !ok || !wantsKey {
			key = reflect.Zero(out[1])
		}
		if !ok || !wantsValue {
			value = reflect.Zero(out[2])
		}
		return values(reflect.ValueOf(ok), key, value)
	}, f.value(i.Iter))
}

// skipConstantRanges replaces an array that is ranged over only for its constant length, which Go
// does not evaluate and go/ssa would.
func skipConstantRanges(file *ast.File, info *types.Info) {
	for node := range ast.Preorder(file) {
		loop, ok := node.(*ast.RangeStmt)
		if !ok || info.TypeOf(loop.X) == nil {
			continue
		}
		if value, _ := loop.Value.(*ast.Ident); loop.Value != nil && (value == nil || value.Name != "_") {
			continue
		}
		t := info.TypeOf(loop.X).Underlying()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem().Underlying()
		}
		if array, ok := t.(*types.Array); ok && !callsOrReceives(loop.X, info) {
			// go/ssa ignores Type, where the expression stays for those who look for the names that a function uses.
			loop.X = &ast.CompositeLit{Type: loop.X, Lbrace: loop.X.Pos(), Rbrace: loop.X.End() - 1}
			info.Types[loop.X] = types.TypeAndValue{Type: types.NewArray(types.NewStruct(nil, nil), array.Len())}
		}
	}
}

func callsOrReceives(x ast.Expr, info *types.Info) (found bool) {
	ast.Inspect(x, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			found = found || info.Types[node].Value == nil && !info.Types[node.Fun].IsType()
		case *ast.UnaryExpr:
			found = found || node.Op == token.ARROW
		}
		return true
	})
	return found
}

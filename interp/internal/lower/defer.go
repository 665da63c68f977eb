package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/mirror"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

func (f *function) deferStatement(i *ssa.Defer) {
	owner := frame
	if i.DeferStack != nil { // the body of a range over a function defers to the function around it
		owner = f.value(i.DeferStack)
	}
	call, args := f.prepare(&i.Call)
	recovers, invokes := mayRecover(&i.Call), i.Call.IsInvoke()
	var postponed *run.Postponed
	if f.defersToEntry() {
		postponed = f.Postponed
	}
	f.perform(func(in []reflect.Value) {
		if invokes && in[1].IsNil() {
			panic(run.ErrNil)
		}
		kept := snapshot(in[1:])
		if postponed != nil {
			postponed.Defer(func() { call(kept) }, recovers)
		} else {
			run.FrameOf(in[0]).Defer(func() { call(kept) }, recovers)
		}
	}, slices.Insert(args, 0, owner)...)
}

// defersToEntry reports whether the function's defer statements are those of the unit's entry.
func (f *function) defersToEntry() bool {
	owner := f.source
	for _, ranges := owner.Syntax().(*ast.RangeStmt); ranges; _, ranges = owner.Syntax().(*ast.RangeStmt) {
		owner = owner.Parent()
	}
	return f.unit.Entry != nil && owner.Object() == f.unit.Entry
}

// mayRecover is false if the callee is known not to call recover, which saves offering it the panic.
func mayRecover(call *ssa.CallCommon) bool {
	if _, builtin := call.Value.(*ssa.Builtin); builtin {
		return false
	}
	callee := call.StaticCallee()
	if callee == nil || callee.Parent() == nil {
		return callee == nil || callee.Object() == nil || forwards(callee) || mirror.Interpreted(callee.Object().Pkg())
	}
	for _, b := range callee.Blocks {
		for _, instruction := range b.Instrs {
			if inner, ok := instruction.(ssa.CallInstruction); ok && inner.Common().Value.Name() == "recover" {
				return true
			}
		}
	}
	return false
}

func (f *function) runDefers() {
	f.act((*run.Frame).RunDefers)
}

// keepResults tells the frame where the results lie, once the last has been allocated. It stands in
// for go/ssa's recover block, which only loads and returns them.
func (f *function) keepResults(allocated *ssa.Alloc) {
	if f.source.Recover == nil {
		return
	}
	var results []ssa.Value
	for _, instruction := range f.source.Recover.Instrs {
		if load, ok := instruction.(*ssa.UnOp); ok {
			results = append(results, load.X)
		}
	}
	if len(results) > 0 && results[len(results)-1] == allocated {
		f.perform(func(in []reflect.Value) {
			var variables []reflect.Value
			for _, address := range in[1:] {
				variables = append(variables, address.Elem())
			}
			run.FrameOf(in[0]).KeepResults(variables)
		}, slices.Insert(f.values(results...), 0, frame)...)
	}
}

// deferInOwners gives a defer of its own to each function that has one in a range over a function.
// Without that, go/ssa makes no deferred calls before the function returns, and lets none recover.
func deferInOwners(file *ast.File, info *types.Info) {
	owners := map[*ast.BlockStmt]bool{}
	ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
		if _, ok := node.(*ast.DeferStmt); ok {
			owners[rangeOwner(around, info)] = true
		}
		return true
	})
	delete(owners, nil)
	for body := range owners {
		nothing := &ast.Ident{Name: "print"}
		info.Uses[nothing] = types.Universe.Lookup(nothing.Name)
		info.Types[nothing] = types.TypeAndValue{Type: types.NewSignatureType(nil, nil, nil, nil, nil, false)}
		body.List = slices.Insert(body.List, 0, ast.Stmt(&ast.DeferStmt{Call: &ast.CallExpr{Fun: nothing}}))
	}
}

// rangeOwner returns the body of the innermost function, if a range in it may be over a function.
func rangeOwner(around []ast.Node, info *types.Info) *ast.BlockStmt {
	var body *ast.BlockStmt
	ranges := false
	for _, node := range around {
		switch node := node.(type) {
		case *ast.FuncDecl:
			body = node.Body
		case *ast.FuncLit:
			body, ranges = node.Body, false
		case *ast.RangeStmt:
			switch info.TypeOf(node.X).Underlying().(type) {
			case *types.Signature, *types.Interface: // the latter is a type parameter's
				ranges = true
			}
		}
	}
	if !ranges {
		return nil
	}
	return body
}

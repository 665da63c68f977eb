package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/check"
	"github.com/xrepl-go/xrepl/interp/internal/mirror"
	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// link is the work on one unit.
type link struct {
	*Linker
	unit       *check.Unit
	ssa        *ssa.Program
	slots      map[*ssa.Function]*run.Func
	queue      []queued
	extended   []mirror.Made // earlier types that gain methods
	program    *Program
	collects   bool // whether the unit calls runtime.GC, and so may watch any value being freed
	redirected int  // instances that were asked of an earlier declaration than the latest
	lowering   *ssa.Function
	localTypes map[token.Pos]int // see localType
	pos        token.Pos         // the latest place in the user's code, for errors
}

// queued is a function that waits for drain to lower it.
type queued struct {
	function *ssa.Function
	from     token.Pos
	replaces bool
}

// Link lowers and compiles everything that the unit can reach. None of it runs.
func (l *Linker) Link(unit *check.Unit) (program *Program, err error) {
	k := &link{Linker: l, unit: unit, slots: map[*ssa.Function]*run.Func{}, program: &Program{}}
	k.pos = unit.Files[0].Decls[len(unit.Files[0].Decls)-1].Pos()
	defer func() {
		if caught := recover(); caught != nil {
			l.types.Rollback()
			k.program.Discard()
			program, err = nil, l.checker.Errorf(k.pos, "%s", describePanic(caught))
		}
	}()
	l.types.Local = k.localType
	defer func() { l.types.Local = nil }()
	k.screen()
	k.collects = callsCollector(unit.Info)
	pkg := k.build()
	k.declare()
	if init := pkg.Func("init"); len(init.Blocks) > 1 || len(init.Blocks[0].Instrs) > 1 {
		k.program.entries = append(k.program.entries, k.slot(init))
	}
	if unit.Entry != nil {
		k.program.entries = append(k.program.entries, l.funcs[unit.Entry])
		delete(l.funcs, unit.Entry)
	}
	k.drain()
	for _, made := range k.extended {
		k.program.undo = append(k.program.undo, made.Runtime.SaveMethods())
		k.setMethods(made) // only now that the new methods are known to compile
	}
	k.drain()
	l.types.Commit()
	return k.program, nil
}

// build makes the unit's SSA form, in a program that no later unit keeps alive.
func (k *link) build() *ssa.Package {
	k.ssa = ssa.NewProgram(k.checker.Files, ssa.InstantiateGenerics|ssa.BareInits)
	skipConstantRanges(k.unit.Files[0], k.unit.Info)
	deferInOwners(k.unit.Files[0], k.unit.Info)
	pkg := k.create(k.unit)
	pkg.Build()
	return pkg
}

// create adds a unit to the SSA program, with the packages that it uses.
func (k *link) create(unit *check.Unit) *ssa.Package {
	pkg := k.ssa.CreatePackage(unit.Package, unit.Files, unit.Info, false)
	for _, object := range unit.Info.Uses {
		used := object.Pkg()
		if used == nil || k.ssa.Package(used) != nil {
			continue
		}
		if source := k.checker.Source(used); source == nil {
			k.ssa.CreatePackage(used, nil, nil, false)
		} else {
			k.create(source) // not built, since an instance needs only the syntax
		}
	}
	seen := map[types.Type]bool{}
	for _, instance := range unit.Info.Instances {
		for argument := range instance.TypeArgs.Types() {
			k.createSources(argument, seen)
		}
	}
	return pkg
}

// declare gives the unit's variables their memory, and its functions their places.
func (k *link) declare() {
	for _, global := range k.unit.Hoisted {
		k.pos = global.Pos()
		if !k.globals[global].IsValid() { // else it is shared with an earlier unit
			k.globals[global] = k.allocate(global.Type())
		}
	}
	for _, declaration := range k.unit.Files[0].Decls {
		k.pos = declaration.Pos()
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			k.declareFunc(k.unit.Info.Defs[declaration.Name].(*types.Func))
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				k.declareSpec(spec)
			}
		}
	}
	if k.unit.Generic {
		for _, object := range k.unit.Info.Uses {
			_, isFunc := object.(*types.Func)
			if k.globals[object].IsValid() || k.funcs[object] != nil || isFunc && object.Pkg() != k.unit.Package {
				k.pinned[object] = true
			}
		}
	}
	k.extendTypes()
	k.declareOrigins()
}

func (k *link) declareSpec(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			if variable, ok := k.unit.Info.Defs[name].(*types.Var); ok {
				k.globals[variable] = k.allocate(variable.Type())
			}
		}
	case *ast.TypeSpec:
		// The generic types in it get their methods now, while their source is at hand.
		if spec.TypeParams == nil {
			k.types.Type(k.unit.Info.Defs[spec.Name].Type())
		}
	}
}

func (k *link) declareFunc(object *types.Func) {
	if object.Signature().TypeParams().Len() > 0 {
		k.declareGeneric(object)
		return
	}
	if object.Signature().RecvTypeParams().Len() > 0 {
		return
	}
	slot, replaces := k.funcs[k.unit.Replaces[object]]
	if !replaces {
		slot = k.machine.NewFunc()
	}
	if method := k.unit.Extends[object]; method != nil {
		k.funcs[method] = slot
	}
	function := k.ssa.FuncValue(object)
	k.funcs[object], k.slots[function] = slot, slot
	k.queue = append(k.queue, queued{function, object.Pos(), replaces})
}

// slot returns the place of a function, which drain will give its code.
func (k *link) slot(function *ssa.Function) *run.Func {
	if k.slots[function] == nil {
		k.slots[function] = k.machine.NewFunc()
		k.queue = append(k.queue, queued{function: function, from: k.pos})
	}
	return k.slots[function]
}

// drain compiles functions and gives types their methods, until neither asks for more.
func (k *link) drain() {
	for {
		if made, ok := k.types.NextMade(); ok {
			k.setMethods(made)
			continue
		}
		if len(k.queue) == 0 {
			return
		}
		next := k.queue[0]
		k.queue, k.pos = k.queue[1:], next.from
		code, err := run.Compile(k.lower(next.function))
		if err != nil {
			panic(err)
		}
		if slot := k.slots[next.function]; next.replaces {
			k.program.replacements = append(k.program.replacements, replacement{slot, code})
		} else {
			slot.Swap(code)
		}
	}
}

package lower

import (
	"fmt"
	"go/token"

	"golang.org/x/tools/go/ssa"
)

// instruction is the table of constructs.
//
//nolint:gocyclo,cyclop,funlen // one line for each
func (f *function) instruction(instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case *ssa.Phi, *ssa.Extract, *ssa.DebugRef: // see edge and results
	case *ssa.Jump:
		f.jump(i)
	case *ssa.If:
		f.branch(i)
	case *ssa.Return:
		f.returnValues(i)
	case *ssa.BinOp:
		f.binary(i)
	case *ssa.UnOp:
		switch i.Op {
		case token.MUL:
			f.load(i)
		case token.ARROW:
			f.receive(i)
		default:
			f.assign(f.value(i), "%s%s", i.Op, f.value(i.X))
		}
	case *ssa.Alloc:
		f.alloc(i)
	case *ssa.Store:
		f.store(i)
	case *ssa.Field:
		f.field(i)
	case *ssa.FieldAddr:
		f.fieldAddress(i)
	case *ssa.Index:
		f.index(i)
	case *ssa.IndexAddr:
		f.indexAddress(i)
	case *ssa.MakeSlice:
		f.makeSlice(i)
	case *ssa.Slice:
		f.slice(i)
	case *ssa.MakeMap:
		f.makeMap(i)
	case *ssa.Lookup:
		f.lookup(i)
	case *ssa.MapUpdate:
		f.mapUpdate(i)
	case *ssa.Range:
		f.startRange(i)
	case *ssa.Next:
		f.next(i)
	case *ssa.MakeChan:
		f.makeChan(i)
	case *ssa.Send:
		f.send(i)
	case *ssa.Select:
		f.selectCase(i)
	case *ssa.Convert:
		f.convert(i, i.X)
	case *ssa.ChangeType:
		f.convert(i, i.X)
	case *ssa.SliceToArrayPointer:
		f.sliceToArrayPointer(i)
	case *ssa.MakeInterface:
		f.toInterface(i, i.X)
	case *ssa.ChangeInterface:
		f.toInterface(i, i.X)
	case *ssa.TypeAssert:
		f.typeAssert(i)
	case *ssa.MakeClosure:
		f.closure(i)
	case *ssa.Call:
		f.call(i)
	case *ssa.Go:
		f.goStatement(i)
	case *ssa.Defer:
		f.deferStatement(i)
	case *ssa.RunDefers:
		f.runDefers()
	case *ssa.Panic:
		f.panicStatement(i)
	default:
		panic(fmt.Sprintf("no rule for %T", i))
	}
}

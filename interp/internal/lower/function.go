package lower

import (
	"fmt"
	"go/token"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

var (
	boolType    = reflect.TypeFor[bool]()
	intType     = reflect.TypeFor[int]()
	pointerType = reflect.TypeFor[unsafe.Pointer]()
)

// An operand is a variable of the frame: "$3" is register 3, and "k3" is constant 3.
type operand struct {
	text string
	typ  reflect.Type
}

func (o operand) String() string { return o.text }

// frame holds the address of the function's run.Frame.
var frame = operand{"fr", pointerType}

// function is the work on one function.
type function struct {
	*link
	source    *ssa.Function
	userCode  bool
	hasArrays bool
	out       run.Source
	typeNames map[reflect.Type]string
	constants []reflect.Value
	literals  map[literal]operand
	registers []reflect.Type
	operands  map[ssa.Value]operand
	places    map[ssa.Value]place // of the addresses that are never computed; see foldable
	blocks    []*block
	current   *block
	following []ssa.Instruction // the instructions of the block that come after the one being lowered
}

func (k *link) lower(source *ssa.Function) run.Source {
	if len(source.Blocks) == 0 {
		refuse("a function with no body", "write it in Go")
	}
	k.lowering = source
	f := &function{
		link: k, source: source, userCode: inUserCode(source),
		out:       run.Source{Types: map[string]reflect.Value{}, Forwards: forwards(source), Origin: k.originOf(source)},
		typeNames: map[reflect.Type]string{},
		operands:  map[ssa.Value]operand{},
		places:    map[ssa.Value]place{},
		literals:  map[literal]operand{},
	}
	f.hasArrays = k.collects || mentionsArrays(source)
	for _, captured := range source.FreeVars {
		f.value(captured)
	}
	for _, parameter := range source.Params {
		f.value(parameter)
	}
	parameters := len(f.registers)
	for range source.Blocks {
		f.newBlock()
	}
	statements := statementsOf(source)
	for _, b := range source.DomPreorder() { // so that a value is lowered before its uses
		if b == source.Recover {
			continue // see keepResults
		}
		readLate(b, statements)
		f.current = f.blocks[b.Index]
		for n, instruction := range b.Instrs {
			f.following = b.Instrs[n+1:]
			if pos := instruction.Pos(); pos.IsValid() && f.userCode {
				f.pos = pos
			}
			f.instruction(instruction)
		}
	}
	f.out.Results = f.types.Tuple(source.Signature.Results())
	f.print(parameters)
	return f.out
}

func inUserCode(source *ssa.Function) bool {
	if origin := source.Origin(); origin != nil {
		source = origin
	}
	for source.Parent() != nil {
		source = source.Parent()
	}
	return source.Pkg != nil && source.Pkg.Pkg.Path() == "main"
}

// newRegister returns a register of its own, which allocation may later share with others.
func (f *function) newRegister(t reflect.Type) operand {
	f.registers = append(f.registers, t)
	return operand{fmt.Sprint("$", len(f.registers)-1), t}
}

// value returns the operand that holds v.
func (f *function) value(v ssa.Value) operand {
	if known, ok := f.operands[v]; ok {
		return known
	}
	switch v := v.(type) {
	case *ssa.Const:
		return f.constant(v)
	case *ssa.Global:
		return f.symbol(f.global(v.Object()))
	case *ssa.Function:
		return f.functionValue(v)
	}
	f.operands[v] = f.newRegister(f.types.Type(v.Type()))
	return f.operands[v]
}

// symbol returns a constant that holds v.
func (f *function) symbol(v reflect.Value) operand {
	variable := reflect.New(v.Type()).Elem()
	variable.Set(v)
	f.constants = append(f.constants, variable)
	return operand{fmt.Sprint("k", len(f.constants)-1), v.Type()}
}

func (f *function) typeName(t reflect.Type) string {
	if f.typeNames[t] == "" {
		name := fmt.Sprint("T", len(f.out.Types))
		f.out.Types[name], f.typeNames[t] = reflect.Zero(reflect.PointerTo(t)), name
	}
	return f.typeNames[t]
}

func (f *function) emit(format string, args ...any) { f.assignAll(nil, format, args...) }

func (f *function) assign(target operand, format string, args ...any) {
	f.assignAll([]operand{target}, format, args...)
}

func (f *function) assignAll(targets []operand, format string, args ...any) {
	f.current.steps = append(f.current.steps, newStep(targets, fmt.Sprintf(format, args...)))
}

// position returns a place in the user's code, or nil.
func (f *function) position(pos token.Pos) *token.Position {
	if !pos.IsValid() || !f.userCode {
		return nil
	}
	position := f.checker.Files.Position(pos)
	return &position
}

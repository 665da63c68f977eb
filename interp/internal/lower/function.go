package lower

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

var (
	boolType    = reflect.TypeFor[bool]()
	intType     = reflect.TypeFor[int]()
	pointerType = reflect.TypeFor[unsafe.Pointer]()
)

// An operand is an expression for yaegi, in which "$3" is register 3.
type operand struct {
	text string
	typ  reflect.Type
}

func (o operand) String() string { return o.text }

func (o operand) isRegister() bool { return strings.HasPrefix(o.text, "$") }

// frame is every function's first parameter.
var frame = operand{"fr", pointerType}

// function is the work on one function.
type function struct {
	*link
	source    *ssa.Function
	userCode  bool
	hasArrays bool
	out       run.Source
	typeNames map[reflect.Type]string
	zeros     []reflect.Type
	registers []reflect.Type
	operands  map[ssa.Value]operand
	places    map[ssa.Value]string // of the addresses that are never computed; see foldable
	blocks    []*block
	current   *block
	marked    int // the line of the current block's latest mark; 0 if it has none
}

func (k *link) lower(source *ssa.Function) run.Source {
	if len(source.Blocks) == 0 {
		refuse("a function with no body", "write it in Go")
	}
	f := &function{
		link: k, source: source, userCode: inUserCode(source),
		out:       run.Source{Symbols: map[string]reflect.Value{}, Forwards: forwards(source)},
		typeNames: map[reflect.Type]string{},
		operands:  map[ssa.Value]operand{},
		places:    map[ssa.Value]string{},
	}
	f.hasArrays = mentionsArrays(source)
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
		f.current, f.marked = f.blocks[b.Index], 0
		for _, instruction := range b.Instrs {
			if pos := instruction.Pos(); pos.IsValid() && f.userCode {
				f.pos = pos
			}
			f.instruction(instruction)
		}
	}
	f.out.Text = f.print(parameters)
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

// variable returns v in a register. yaegi folds and checks operations on symbols as it compiles them,
// with rules of its own.
func (f *function) variable(v ssa.Value) operand {
	o := f.value(v)
	if o.isRegister() {
		return o
	}
	register := f.newRegister(o.typ)
	f.assign(register, "%s", o)
	return register
}

func (f *function) symbol(v reflect.Value) operand {
	name := fmt.Sprint("V", len(f.out.Symbols))
	f.out.Symbols[name] = v
	return operand{"h." + name, v.Type()}
}

func (f *function) typeName(t reflect.Type) string {
	if f.typeNames[t] == "" {
		name := fmt.Sprint("T", len(f.out.Symbols))
		f.out.Symbols[name], f.typeNames[t] = reflect.Zero(reflect.PointerTo(t)), "h."+name
	}
	return f.typeNames[t]
}

// zero returns a variable that is never assigned. As a symbol, a nil pointer would be a type.
func (f *function) zero(t reflect.Type) operand {
	if !slices.Contains(f.zeros, t) {
		f.zeros = append(f.zeros, t)
	}
	return operand{fmt.Sprint("z", slices.Index(f.zeros, t)), t}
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

// mark comes before whatever may panic or take long, and gives it its line.
func (f *function) mark() {
	if at := f.position(f.pos); at != nil && at.Line != f.marked {
		f.emitMark(at)
		f.marked = at.Line
	}
}

func (f *function) emitMark(at *token.Position) {
	f.emit("%s(fr)", f.typeName(run.MarkType(len(f.out.Marks))))
	f.out.Marks = append(f.out.Marks, at)
}

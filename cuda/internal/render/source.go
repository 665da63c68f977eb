package render

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/xrepl-go/xrepl/internal/gokernel/cudac"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var (
	//go:embed program.cu.tmpl
	programSource string
	//go:embed walk.cu
	walkSource string
	//go:embed boxes.cu
	boxesSource string
	//go:embed tile.cu
	tileSource string
	//go:embed map.cu
	mapSource string
	//go:embed reduce.cu
	reduceSource string
)

// KernelName is the name of the kernel in what Source returns.
const KernelName = "run"

// fields are the blanks of program.cu.tmpl.
type fields struct {
	Variant
	Operands, Indexed, TableBytes int
	Indirect, Scatter, Fold       bool
	Output, Value                 string // types
	Scalars, Lines                []string
	Inputs                        []input
	Reduction                     *reduction
	Walk, Skeleton                string

	functions string   // users', which the program calls
	callees   []string // their names, by Program.Calls
}

type input struct {
	Slot        int32
	Type, Lanes string
}

// reduction holds the accumulator's type, and expressions over x and y.
type reduction struct {
	Accumulator, Identity, Combine, CombinePartials, Widen, Narrow, FromOutput, ToOutput string
}

// Source returns the CUDA C of a program's kernel.
func Source(p *kernel.Program, v Variant) (string, error) {
	s, f := p.Statement, newFields(p, v, tableBytes(p, v))
	switch {
	case s.Action == kernel.Reduce:
		f.Skeleton = reduceSource
	case v.Tile > 0:
		f.Skeleton = boxesSource + tileSource
	default:
		f.Skeleton = boxesSource + mapSource
	}
	value, index := "Output("+kernel.CUDAToStored(p.Type, name(s.Value))+")", "0"
	switch form := p.Nodes[s.Value].Form; {
	case s.Action == kernel.Reduce:
		value = f.addReduction(p)
	case form == kernel.Load || form == kernel.Gather || form == kernel.Param:
		value = storedName(s.Value) // a copy keeps every bit, a NaN's too
	}
	if f.Scatter {
		index = name(s.Index)
	}
	return f.source(p, value, index)
}

// newFields fills in all but the skeleton and the program's result.
func newFields(p *kernel.Program, v Variant, tableBytes int) *fields {
	f := &fields{
		Variant: v, Operands: p.Operands, Indexed: 1, TableBytes: tableBytes, Indirect: tableBytes > maxParameterBytes,
		Scatter: p.Statement.Action == kernel.Scatter, Fold: p.Statement.Fold,
		Output: kernel.CUDAStored(p.Type), Value: "Output", Walk: walkSource,
	}
	f.functions, f.callees = cudac.Functions(p.Calls)
	for i := range p.Nodes {
		f.addNode(p, kernel.Ref(i))
	}
	return f
}

// source returns the CUDA C in which the program gives a value and an index.
func (f *fields) source(p *kernel.Program, value, index string) (string, error) {
	f.Lines = append(f.Lines, fmt.Sprintf("return {%s, %s};", value, index))
	var source strings.Builder
	source.WriteString(kernel.CUDAPreludeFor(p) + f.functions)
	blanks, err := template.New("program").Parse(programSource)
	if err == nil {
		err = blanks.Execute(&source, f)
	}
	return source.String(), err
}

func name(x kernel.Ref) string { return fmt.Sprintf("v%d", x) }

func storedName(x kernel.Ref) string { return fmt.Sprintf("stored%d", x) }

// addNode adds the lines that compute a node.
func (f *fields) addNode(p *kernel.Program, x kernel.Ref) {
	node := &p.Nodes[x]
	stored, argument := kernel.CUDAStored(node.Type), name(node.Args[0])
	read := func(format string, args ...any) string {
		f.Lines = append(f.Lines, fmt.Sprintf("const %s %s = %s;", stored, storedName(x), fmt.Sprintf(format, args...)))
		return kernel.CUDAFromStored(node.Type, storedName(x))
	}
	var value string
	switch node.Form {
	case kernel.Load:
		lanes, lane := "N", "lane"
		if f.Broadcast>>node.Slot&1 != 0 {
			lanes, lane = "1", "0"
		}
		f.Inputs = append(f.Inputs, input{node.Slot, stored, lanes})
		value = read("in%d.lane[%s]", node.Slot, lane)
	case kernel.Position:
		value = fmt.Sprintf("(long long)operands.base[%d] + at.of[%[1]d]", node.Slot)
	case kernel.Param:
		f.Scalars = append(f.Scalars, fmt.Sprintf("Scalar<%s> s%d;", stored, node.Slot))
		value = read("scalars.s%d.value", node.Slot)
	case kernel.Gather:
		value = read("operands.gather<%s>(%d, at, %d, %s)", stored, node.Slot, f.Indexed, argument)
		f.Indexed++
	case kernel.Cast:
		value = kernel.CUDACast(p.Nodes[node.Args[0]].Type, node.Type, argument)
	case kernel.Apply:
		signature, args := kernel.Signature{Out: node.Type}, make([]string, node.Op.Arity)
		for i := range args {
			signature.In[i], args[i] = p.Nodes[node.Args[i]].Type, name(node.Args[i])
		}
		value = node.Op.CUDA(signature, args...)
	case kernel.Call:
		var args []string
		for _, arg := range p.Calls[node.Slot].Args {
			args = append(args, name(arg))
		}
		value = f.callees[node.Slot] + "(" + strings.Join(args, ", ") + ")"
	}
	held := kernel.CUDAHeld(node.Type)
	if held != node.Type {
		value = "opaque(" + value + ")" // see walk.cu
	}
	f.Lines = append(f.Lines, fmt.Sprintf("const %s %s = %s;", kernel.CUDAType(held), name(x), value))
}

// addReduction fills in what reduce.cu needs, and returns the program's value as a Partial.
func (f *fields) addReduction(p *kernel.Program) string {
	r, value := p.Statement.Reduction, p.Nodes[p.Statement.Value].Type
	accumulator := kernel.CUDAHeld(r.Accumulator(value))
	// Most GPUs add float64 many times slower than they read float32, so a few values meet in float32.
	partial := accumulator
	if r == kernel.Sum && value.Kind() == kernel.KindFloat && value != kernel.Float64 {
		partial = kernel.Float32
	}
	combine := func(t kernel.DType) string {
		return r.Op().CUDA(kernel.Signature{In: [3]kernel.DType{t, t}, Out: t}, "x", "y")
	}
	identity := r.Identity(accumulator).Bits
	f.Value = kernel.CUDAType(partial)
	f.Reduction = &reduction{
		Accumulator: kernel.CUDAType(accumulator),
		Identity: kernel.CUDAFromStored(accumulator,
			fmt.Sprintf("from_bits<%s>(%#x, %#x)", kernel.CUDAStored(accumulator), identity[0], identity[1])),
		Combine:         combine(accumulator),
		CombinePartials: combine(partial),
		Widen:           kernel.CUDACast(partial, accumulator, "x"),
		Narrow:          kernel.CUDACast(accumulator, partial, "x"),
		FromOutput:      kernel.CUDACast(p.Type, r.Accumulator(value), kernel.CUDAFromStored(p.Type, "x")),
		ToOutput:        kernel.CUDAToStored(p.Type, kernel.CUDACast(accumulator, p.Type, "x")),
	}
	return kernel.CUDACast(value, partial, name(p.Statement.Value))
}

package kernel

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/xrepl-go/xrepl/internal/recent"
)

// Builder assembles a Program. It makes a node only once, however often it is asked for.
// Equal programs are one *Program, unless KeptPrograms others have been built in between.
// Operands are numbered from 1 and scalars from 0, in the order in which they are added.
type Builder struct {
	nodes   []Node
	inputs  int32
	scalars int32
	calls   []Invocation
	key     []byte
}

// KeptPrograms is how many of the latest programs, and of users' kernels, keep their compiled code at least.
const KeptPrograms = 1024

// programs has the latest programs by their keys, so that a loop makes its own only once.
var programs = recent.Map[string, *Program]{Size: KeptPrograms}

// Reset empties the builder, and keeps its memory for the next program.
func (b *Builder) Reset() { *b = Builder{nodes: b.nodes[:0], key: b.key} }

// Load adds an operand, and reads it.
func (b *Builder) Load(t DType) Ref { return b.input(Node{Form: Load, Type: t}) }

// Position adds an operand without a buffer, and gives its position.
func (b *Builder) Position() Ref { return b.input(Node{Form: Position, Type: Int64}) }

// Gather adds an operand, and reads it at an index of any integer type.
func (b *Builder) Gather(t DType, index Ref) Ref {
	return b.input(Node{Form: Gather, Type: t, Args: [3]Ref{b.Cast(index, Int64)}})
}

// Param adds a scalar.
func (b *Builder) Param(t DType) Ref {
	b.scalars++
	return b.add(Node{Form: Param, Type: t, Slot: b.scalars - 1})
}

// Cast converts x, unless it has that type already.
func (b *Builder) Cast(x Ref, t DType) Ref {
	if b.Type(x) == t {
		return x
	}
	return b.add(Node{Form: Cast, Type: t, Args: [3]Ref{x}})
}

// Apply calls op, after casting the arguments to a signature that op.Resolve gave.
func (b *Builder) Apply(op *Op, signature Signature, args ...Ref) Ref {
	node := Node{Form: Apply, Type: signature.Out, Op: op}
	for i, arg := range args {
		node.Args[i] = b.Cast(arg, signature.In[i])
	}
	return b.add(node)
}

// Call calls a user's function on arguments that have the types of its parameters.
func (b *Builder) Call(f Function, args ...Ref) Ref {
	b.calls = append(b.calls, Invocation{f, slices.Clone(args)})
	return b.add(Node{Form: Call, Type: f.ResultType(), Slot: int32(len(b.calls) - 1)})
}

// Type returns the dtype of a node.
func (b *Builder) Type(x Ref) DType { return b.nodes[x].Type }

// Store ends a program that writes value.
func (b *Builder) Store(value Ref) *Program {
	return b.finish(Statement{Action: Store, Value: value}, b.Type(value))
}

// Scatter ends a program that writes value at an index of any integer type.
func (b *Builder) Scatter(value, index Ref) *Program {
	return b.finish(Statement{Action: Scatter, Value: value, Index: b.Cast(index, Int64)}, b.Type(value))
}

// Reduce ends a program that reduces value into an output of type t. See Statement for fold.
func (b *Builder) Reduce(value Ref, r Reduction, t DType, fold bool) *Program {
	return b.finish(Statement{Action: Reduce, Value: value, Reduction: r, Fold: fold}, t)
}

func (b *Builder) input(node Node) Ref {
	b.inputs++
	node.Slot = b.inputs
	b.nodes = append(b.nodes, node)
	return Ref(len(b.nodes) - 1)
}

func (b *Builder) add(node Node) Ref {
	if i := slices.Index(b.nodes, node); i >= 0 {
		return Ref(i)
	}
	b.nodes = append(b.nodes, node)
	return Ref(len(b.nodes) - 1)
}

func (b *Builder) finish(s Statement, t DType) *Program {
	key := append(b.key[:0], byte(s.Action), byte(s.Reduction), byte(t), 0)
	if s.Fold {
		key[3] = 1
	}
	key = appendRefs(key, s.Value, s.Index)
	for _, node := range b.nodes {
		key = appendRefs(append(key, byte(node.Form), byte(node.Type)), node.Args[:]...)
		if node.Op != nil {
			key = append(append(key, node.Op.Name...), 0)
		} else if node.Form == Call {
			key = appendRefs(append(key, b.calls[node.Slot].Function.Key()...), b.calls[node.Slot].Args...)
		}
	}
	b.key = key
	p, known := programs.Load(unsafe.String(&key[0], len(key))) // string(key) would allocate
	if !known {
		p = &Program{Nodes: slices.Clone(b.nodes), Statement: s, Type: t, Operands: int(b.inputs) + 1, Scalars: int(b.scalars), Calls: b.calls}
		p, _ = programs.LoadOrStore(string(key), p)
	}
	return p
}

func appendRefs(key []byte, refs ...Ref) []byte {
	for _, ref := range refs {
		key = binary.AppendUvarint(key, uint64(ref))
	}
	return key
}

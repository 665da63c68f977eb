package render

import (
	"encoding/binary"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// maxParameterBytes is what every driver accepts as a kernel's parameters.
const maxParameterBytes = 4096

// The workspace is memory that a device keeps for its launches, zeroed at first. It holds a
// reduction's partial results, its counts of arrivals, and a table too large for a parameter.
// A checked launch of a user's kernel keeps its tally in the place of the partial results.
const (
	partialsBytes = 1 << 20
	maxSplitTiles = 1 << 13
	maxTableBytes = 1 << 16

	// TallyOffset is where in the workspace that tally belongs.
	TallyOffset    = 0
	arrivalsOffset = partialsBytes
	// TableOffset is where in the workspace the table of an indirect call belongs.
	TableOffset = arrivalsOffset + 4*maxSplitTiles
	// WorkspaceBytes is the size of the workspace.
	WorkspaceBytes = TableOffset + maxTableBytes
)

// table writes the structs of the .cu files, which check their size against tableBytes.
type table struct {
	bytes   []byte
	variant Variant
}

func (t *table) uint32(n int) { t.bytes = binary.LittleEndian.AppendUint32(t.bytes, uint32(n)) }

func (t *table) uint64s(numbers ...uint64) {
	for _, n := range numbers {
		t.bytes = binary.LittleEndian.AppendUint64(t.bytes, n)
	}
}

// indices appends values of the types Index and Count.
func (t *table) indices(numbers ...int) {
	for _, n := range numbers {
		if t.variant.Wide {
			t.uint64s(uint64(n))
		} else {
			t.uint32(n)
		}
	}
}

func (t *table) padTo(size int) { t.bytes = append(t.bytes, make([]byte, size-len(t.bytes))...) }

// scalars appends a struct Scalars, which is never empty.
func (t *table) scalars(scalars []kernel.Scalar) {
	for _, s := range scalars {
		t.uint64s(s.Bits[0], s.Bits[1])
	}
	t.padTo(scalarsBytes(len(scalars)))
}

// operands appends a struct Operands. A buffer is its address.
func (t *table) operands(p *kernel.Program, b *device.Box) {
	address := func(a *device.Access, element kernel.DType) uint64 {
		return uint64(a.Buffer) + uint64(a.Offset*element.Size())
	}
	var bases [kernel.MaxOperands]uint64
	indexed := append(make([]int32, 0, kernel.MaxOperands), kernel.Output)
	bases[kernel.Output] = address(&b.Operands[kernel.Output], p.Type)
	for i := range p.Nodes {
		switch node := &p.Nodes[i]; node.Form {
		case kernel.Position:
			bases[node.Slot] = uint64(b.Operands[node.Slot].Offset)
		case kernel.Gather:
			indexed = append(indexed, node.Slot)
			fallthrough
		case kernel.Load:
			bases[node.Slot] = address(&b.Operands[node.Slot], node.Type)
		default:
		}
	}
	t.uint64s(bases[:p.Operands]...)
	for _, slot := range indexed {
		t.uint64s(uint64(b.Operands[slot].Pitch))
	}
	for _, slot := range indexed {
		t.uint64s(uint64(max(b.Operands[slot].Limit, 0)))
	}
}

// countIndexed counts the operands that have a pitch and a limit in the table: the output, then each Gather.
func countIndexed(p *kernel.Program) int {
	n := 1
	for i := range p.Nodes {
		if p.Nodes[i].Form == kernel.Gather {
			n++
		}
	}
	return n
}

func scalarsBytes(scalars int) int { return 16 * max(scalars, 1) }

func operandsBytes(p *kernel.Program) int { return 8 * (p.Operands + 2*countIndexed(p)) }

func walkBytes(p *kernel.Program, v Variant) int {
	indices := 6 + 2*p.Operands + v.Rank*(3+p.Operands)
	if v.Wide {
		return 8 * indices
	}
	return 4 * indices
}

func boxBytes(p *kernel.Program, v Variant) int {
	return intmath.RoundUp(8+operandsBytes(p)+walkBytes(p, v), 8)
}

func tableBytes(p *kernel.Program, v Variant) int {
	rest := v.Boxes * boxBytes(p, v)
	if p.Statement.Action == kernel.Reduce {
		rest = 2*8 + 6*4 + operandsBytes(p) + 2*walkBytes(p, v)
	}
	return intmath.RoundUp(scalarsBytes(p.Scalars)+rest, 16)
}

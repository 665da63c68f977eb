package render

import (
	_ "embed"
	"fmt"
	"sync"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

//go:embed mark.cu
var markSource string

func mark(r device.Mark) (Recipe, error) {
	if err := r.Check(); err != nil {
		return Recipe{}, err
	}
	p, box := r.Program, r.Box()
	t := table{variant: markVariant(p, &box)}
	t.scalars(r.Scalars)
	t.uint64s(uint64(r.Bits), uint64(r.Counts), uint64(r.N))
	t.operands(p, &box)
	for _, access := range box.Operands {
		t.indices(access.Strides[0])
	}
	if t.padTo(intmath.RoundUp(len(t.bytes), 16)); Indirect(t.bytes) {
		return Recipe{}, fmt.Errorf("a predicate with %d scalars is too large for a GPU", p.Scalars)
	}
	unit, err := markUnit(p, t.variant, len(t.bytes))
	return Recipe{
		Unit: unit, Spans: append(r.Spans(), inputSpans(p, &box)...),
		Steps: []Step{{Kernel: KernelName, Blocks: intmath.CeilDiv(32*device.MarkRuns(r.N), RoutineThreads), Argument: t.bytes}},
	}, err
}

func markVariant(p *kernel.Program, b *device.Box) Variant {
	const inFlight = 128 // bytes for each thread
	v := Variant{Threads: RoutineThreads, Lanes: 1, Rank: 1, Boxes: 1, Wide: true}
	pointBytes, lanes := packing(p)
	if broadcast, ok := packs(p, b, lanes); ok && lanes > 1 {
		v.Lanes, v.Broadcast = lanes, broadcast
	}
	v.Unroll = floorPow2(min(inFlight/pointBytes, 32, maxNodes/len(p.Nodes)) / v.Lanes)
	return v
}

type markKey struct {
	program *kernel.Program
	variant Variant
}

var markUnits sync.Map // by markKey

func markUnit(p *kernel.Program, v Variant, tableBytes int) (Unit, error) {
	key := markKey{p, v}
	found, ok := markUnits.Load(key)
	if !ok {
		f := newFields(p, v, tableBytes)
		f.Skeleton = markSource
		source, err := f.source(p, name(p.Statement.Value), "0")
		if err != nil {
			return Unit{}, err
		}
		found, _ = markUnits.LoadOrStore(key, Unit{files: [2]*string{&source}})
	}
	return found.(Unit), nil
}

// inputSpans returns what a program can read over a box of one axis.
func inputSpans(p *kernel.Program, b *device.Box) (spans []device.Span) {
	for _, node := range p.Nodes {
		if indexed := node.Form == kernel.Gather; node.Form == kernel.Load || indexed && b.Operands[node.Slot].Limit > 0 {
			spans = append(spans, reach(&b.Operands[node.Slot], b.Shape, indexed, node.Type.Size()))
		}
	}
	return spans
}

package render

import (
	_ "embed"
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

//go:embed gather.cu
var gatherSource string

// GatherKernels are the names of the kernels in a gather's source, in the order in which they start.
var GatherKernels = [...]string{"sort", "serve", "unsort"}

const (
	gatherThreads  = 256      // of a block, which is also the most bins
	gatherBytes    = 32 << 10 // of a tile
	maxGatherNodes = 32       // which bounds the time to compile
	keyBytes       = 4
	// The warps that serve at one time should span about one bin, so each takes a run for this many tiles.
	tilesPerRun = 8192
	maxRuns     = 4
	// Sorting pays with an index for each few elements. With fewer, most reads would miss the cache all the same.
	maxElementsPerIndex = 4
)

// Gather says how gather.cu carries out a launch.
type Gather struct {
	Variant     Variant
	launch      *device.Launch
	tiles       int
	bins, shift int // one bin means that nothing is sorted
}

// Gather plans the routine for a GPU with a cache of that size. It reports whether the launch suits
// it: a long vector that is gathered from a dense one.
func (t Tuning) Gather(l *device.Launch, cacheBytes int) (Gather, bool) {
	p := l.Program
	value := &p.Nodes[p.Statement.Value]
	if p.Statement.Action != kernel.Store || value.Form != kernel.Gather || countIndexed(p) != 2 || len(p.Nodes) > maxGatherNodes ||
		len(l.Boxes) != 1 || len(l.Boxes[0].Shape) != 1 {
		return Gather{}, false
	}
	b, size := &l.Boxes[0], p.Type.Size()
	source := &b.Operands[value.Slot]
	if b.Points() < 16*t.Small || b.Points() > maxPoints || b.Operands[kernel.Output].Strides[0] != 1 ||
		source.Strides[0] != 0 || source.Pitch != 1 || source.Limit < 1 || int64(source.Limit) >= math.MaxUint32 {
		return Gather{}, false
	}
	tile := gatherBytes / max(size, keyBytes)
	g := Gather{
		Variant: Variant{Threads: gatherThreads, Lanes: 1, Unroll: 1, Tile: tile, Rank: 1, Wide: isWide(b)},
		launch:  l, tiles: intmath.CeilDiv(b.Points(), tile), bins: 1,
	}
	// The indices lie in the output while they are sorted, so they must fit there.
	if size >= keyBytes && min(source.Limit, b.Points())*size > cacheBytes && b.Points() >= source.Limit/maxElementsPerIndex {
		g.bins, g.shift = binsFor(source.Limit, cacheBytes/size)
	}
	return g, true
}

// binsFor cuts a source into bins of a sixth of the cache, or a third if those are too many, or else into one.
// The cache must hold two bins and the indices that stream by, and large GPUs keep a line in each half of it.
func binsFor(elements, cached int) (bins, shift int) {
	for _, share := range [...]int{6, 3} {
		shift = log2(floorPow2(cached / share))
		if bins = intmath.CeilDiv(elements, 1<<shift); bins <= gatherThreads {
			return bins, shift
		}
	}
	return 1, 0
}

func (g *Gather) runs() int { return min(max(g.tiles/tilesPerRun, 1), maxRuns) }

func (g *Gather) ranksBytes() int { return 2 * g.tiles * g.Variant.Tile }

// Sorts says whether the routine sorts the indices. If not, all that it adds to a launch is their check.
func (g *Gather) Sorts() bool { return g.bins > 1 }

// Scratch returns the bytes that the routine needs.
func (g *Gather) Scratch() int64 {
	if !g.Sorts() {
		return 0
	}
	return int64(g.ranksBytes() + 2*(g.bins+1)*g.tiles)
}

// Blocks returns how many blocks of each kernel to start, which may be none.
func (g *Gather) Blocks() [len(GatherKernels)]int {
	if !g.Sorts() {
		return [...]int{g.tiles, 0, 0}
	}
	return [...]int{g.tiles, g.bins * intmath.CeilDiv(g.tiles, g.runs()*gatherThreads/32), g.tiles}
}

func (g *Gather) tableBytes() int {
	p, indexBytes := g.launch.Program, 4
	if g.Variant.Wide {
		indexBytes = 8
	}
	return intmath.RoundUp(scalarsBytes(p.Scalars)+operandsBytes(p)+4*8+4*4+indexBytes*p.Operands, 16)
}

// Table writes the parameter of all the kernels over buffer.
func (g *Gather) Table(buffer []byte, scratch, missed device.Buffer) []byte {
	b, out := &g.launch.Boxes[0], table{bytes: buffer[:0], variant: g.Variant}
	out.scalars(g.launch.Scalars)
	out.operands(g.launch.Program, b)
	out.uint64s(uint64(scratch), uint64(scratch)+uint64(g.ranksBytes()), uint64(missed), uint64(b.Points()))
	for _, n := range [...]int{g.tiles, g.runs(), g.bins, g.shift} {
		out.uint32(n)
	}
	for i := range b.Operands {
		out.indices(b.Operands[i].Strides[0])
	}
	out.padTo(g.tableBytes())
	return out.bytes
}

// Source returns the CUDA C of the kernels, which depends on the program and the variant alone.
func (g *Gather) Source() (string, error) {
	p := g.launch.Program
	value := &p.Nodes[p.Statement.Value]
	f := newFields(p, g.Variant, g.tableBytes())
	f.Skeleton = fmt.Sprintf("constexpr int SOURCE = %d, MAX_RUNS = %d;\n", value.Slot, maxRuns) + warpSource + gatherSource
	return f.source(p, "Output{}", name(value.Args[0]))
}

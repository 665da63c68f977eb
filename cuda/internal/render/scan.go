package render

import (
	_ "embed"
	"fmt"
	"sync"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var (
	//go:embed scan.cu
	scanSource string
	//go:embed scan_tiles.cu
	scanTilesSource string
	//go:embed scan_teams.cu
	scanTeamsSource string
)

const (
	scanPacks     = 11      // of 16 bytes, that a thread of scan_tiles.cu scans
	longLineBytes = 8 << 10 // from which a line gets tiles
	sectorLines   = 8       // that must lie side by side for a thread to serve each
)

func scan(r device.Scan, scratch device.Buffer) Recipe {
	size, lines := r.Type.Size(), r.Outer*r.Inner
	arrays := words(uint64(r.In)+uint64(r.InOffset*size), uint64(r.Out), uint64(r.Carry))
	kind := scanByTeams
	if r.Inner < sectorLines && r.Length*size >= longLineBytes {
		kind = scanByTiles
	}
	recipe := kind(r, arrays, scratch)
	recipe.Spans = []device.Span{
		span(r.In, (r.InOffset+lines*r.Length)*size), span(r.Out, lines*r.Length*size), span(scratch, int(recipe.Scratch)),
	}
	if r.Carry != 0 {
		recipe.Spans = append(recipe.Spans, span(r.Carry, lines*r.How.Accumulator(r.Type).Size()))
	}
	return recipe
}

// scanByTiles and scanByTeams are given the start of their tables.
func scanByTiles(r device.Scan, arrays []byte, scratch device.Buffer) Recipe {
	const ticketBytes = 128 // a cache line of their own
	lines, tiles := r.Outer*r.Inner, intmath.CeilDiv(r.Length*r.Type.Size(), RoutineThreads*scanPacks*packBytes)
	levels, posts := 0, 0
	for ; (tiles-1)>>(5*levels) > 0; levels++ {
		posts += tiles >> (5 * levels)
	}
	t := table{bytes: arrays}
	t.uint64s(uint64(scratch), uint64(scratch)+ticketBytes, uint64(r.Length), uint64(lines*r.Length))
	for _, n := range [...]int{r.Inner, tiles, levels, posts} {
		t.uint32(n)
	}
	recipe := Recipe{Unit: scanUnits()[r.How][r.Type].tiles, Steps: []Step{{Kernel: "scan_tiles", Blocks: lines * tiles, Argument: t.bytes}}}
	if tiles > 1 {
		recipe.Scratch, recipe.Zero = int64(ticketBytes+lines*posts*2*totalBytes(r.How, r.Type)), true
	}
	return recipe
}

func scanByTeams(r device.Scan, arrays []byte, scratch device.Buffer) Recipe {
	const (
		busyThreads = 1 << 18 // enough to fill any GPU
		maxChunks   = 1 << 13 // whose starts one warp finds
		leastChunk  = 64
	)
	lines := r.Outer * r.Inner
	team, length := 1, max(intmath.CeilDiv(r.Length, min(intmath.CeilDiv(busyThreads, lines), maxChunks)), leastChunk)
	if r.Inner < sectorLines && r.Length >= 32 {
		team, length = 32, r.Length
	}
	chunks := intmath.CeilDiv(r.Length, length)
	t := table{bytes: arrays}
	t.uint64s(uint64(scratch), uint64(lines), uint64(r.Length), uint64(r.Inner), uint64(chunks), uint64(length))
	step := func(name string, threads int) Step {
		return Step{Kernel: name, Blocks: intmath.CeilDiv(threads, RoutineThreads), Argument: t.bytes}
	}
	recipe := Recipe{Unit: scanUnits()[r.How][r.Type].teams}
	if chunks > 1 {
		recipe.Scratch = int64(lines * chunks * totalBytes(r.How, r.Type))
		recipe.Steps = []Step{step("totals", lines*chunks), step("starts", 32*lines)}
	}
	recipe.Steps = append(recipe.Steps, step(fmt.Sprint("scan_", team), lines*chunks*team))
	return recipe
}

// keepsExponent says whether a Total has an exponent beside its value.
func keepsExponent(how kernel.Reduction, t kernel.DType) bool {
	return how == kernel.Prod && t.Kind() >= kernel.KindFloat
}

// totalBytes returns the size of scan.cu's Total.
func totalBytes(how kernel.Reduction, t kernel.DType) int {
	if keepsExponent(how, t) {
		return 2 * how.Accumulator(t).Size()
	}
	return how.Accumulator(t).Size()
}

type scanKinds struct{ tiles, teams Unit }

var scanUnits = sync.OnceValue(func() (units [kernel.Prod + 1][kernel.NumDTypes]scanKinds) {
	shared := kernel.CUDAPrelude + scanSource
	for how := range units {
		for t := range kernel.NumDTypes {
			macros := scanMacros(kernel.Reduction(how), t)
			units[how][t] = scanKinds{Unit{[2]*string{&shared, &scanTilesSource}, macros}, Unit{[2]*string{&shared, &scanTeamsSource}, macros}}
		}
	}
	return units
})

func scanMacros(how kernel.Reduction, t kernel.DType) string {
	if t.Kind() < kernel.KindFloat {
		t = kernel.Uint64 // whose sums and products have the bits of Int64's
	}
	wide, scaled := how.Accumulator(t), 0
	if keepsExponent(how, t) {
		scaled = 1
	}
	neutral := [...]string{kernel.Sum: "-0.0", kernel.Prod: "1.0"}[how]
	if wide == kernel.Complex128 {
		neutral = [...]string{kernel.Sum: "xr_make(-0.0, -0.0)", kernel.Prod: "xr_make(1.0, 0.0)"}[how]
	}
	return fmt.Sprintf(`#define Stored %s
#define Wide %s
#define WIDEN(x) %s
#define NARROW(x) %s
#define COMBINE(x, y) %s
#define NEUTRAL ((Wide)%s)
#define SCALED %d
constexpr int THREADS = %d, PACKS = %d, TOTAL_BYTES = %d;
`,
		kernel.CUDAStored(t), kernel.CUDAType(wide),
		kernel.CUDACast(t, wide, kernel.CUDAFromStored(t, "x")), kernel.CUDAToStored(t, kernel.CUDACast(wide, t, "x")),
		how.Op().CUDA(kernel.Signature{In: [3]kernel.DType{wide, wide}, Out: wide}, "x", "y"),
		neutral, scaled, RoutineThreads, scanPacks, totalBytes(how, t))
}

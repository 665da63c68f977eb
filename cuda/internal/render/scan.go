package render

import (
	_ "embed"
	"fmt"
	"sync"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

//go:embed scan.cu
var scanSource string

// scanTotalBytes is room for any of scan.cu's Totals.
const scanTotalBytes = 32

func scan(r device.Scan, scratch device.Buffer) Recipe {
	const (
		busyThreads = 1 << 18 // enough to fill any GPU
		maxChunks   = 1 << 13 // whose starts one warp finds
		leastRun    = 64      // elements of a chunk for each thread
	)
	team, lines := 1, r.Outer*r.Inner
	if r.Inner < 8 && r.Length >= 32 { // neighbouring lines would not fill a sector
		team = 32
	}
	chunks := min(ceilDiv(busyThreads, lines*team), maxChunks)
	length := roundUp(max(ceilDiv(r.Length, chunks), leastRun*team), team)
	chunks = ceilDiv(r.Length, length)

	size, n := r.Type.Size(), lines*r.Length
	table := words(uint64(r.In)+uint64(r.InOffset*size), uint64(r.Out), uint64(r.Carry), uint64(scratch),
		uint64(lines), uint64(r.Length), uint64(r.Inner), uint64(chunks), uint64(length))
	recipe := Recipe{Unit: scanUnits()[r.How][r.Type], Spans: []device.Span{span(r.In, (r.InOffset+n)*size), span(r.Out, n*size)}}
	if r.Carry != 0 {
		recipe.Spans = append(recipe.Spans, span(r.Carry, lines*r.How.Accumulator(r.Type).Size()))
	}
	blocks := ceilDiv(lines*chunks*team, RoutineThreads)
	if chunks > 1 {
		recipe.Scratch = int64(lines * chunks * scanTotalBytes)
		recipe.Spans = append(recipe.Spans, span(scratch, int(recipe.Scratch)))
		recipe.Steps = []Step{{fmt.Sprint("totals_", team), blocks, table}, {"starts", ceilDiv(32*lines, RoutineThreads), table}}
	}
	recipe.Steps = append(recipe.Steps, Step{fmt.Sprint("scan_", team), blocks, table})
	return recipe
}

var scanUnits = sync.OnceValue(func() (units [kernel.Prod + 1][kernel.NumDTypes]Unit) {
	for how := range units {
		for t := range kernel.NumDTypes {
			units[how][t] = scanUnit(kernel.Reduction(how), t)
		}
	}
	return units
})

func scanUnit(how kernel.Reduction, t kernel.DType) Unit {
	if t.Kind() < kernel.KindFloat {
		t = kernel.Uint64 // whose sums and products have the bits of Int64's
	}
	wide, scaled := how.Accumulator(t), 0
	if how == kernel.Prod && wide != kernel.Uint64 {
		scaled = 1
	}
	neutral := [...]string{kernel.Sum: "-0.0", kernel.Prod: "1.0"}[how]
	if wide == kernel.Complex128 {
		neutral = [...]string{kernel.Sum: "xr_make(-0.0, -0.0)", kernel.Prod: "xr_make(1.0, 0.0)"}[how]
	}
	return Unit{[2]*string{&kernel.CUDAPrelude, &scanSource}, fmt.Sprintf(`#define Stored %s
#define Wide %s
#define WIDEN(x) %s
#define NARROW(x) %s
#define COMBINE(x, y) %s
#define NEUTRAL ((Wide)%s)
#define SCALED %d
constexpr int THREADS = %d, TOTAL_BYTES = %d;
`,
		kernel.CUDAStored(t), kernel.CUDAType(wide),
		kernel.CUDACast(t, wide, kernel.CUDAFromStored(t, "x")), kernel.CUDAToStored(t, kernel.CUDACast(wide, t, "x")),
		how.Op().CUDA(kernel.Signature{In: [3]kernel.DType{wide, wide}, Out: wide}, "x", "y"),
		neutral, scaled, RoutineThreads, scanTotalBytes)}
}

package render

import (
	_ "embed"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

//go:embed accumulate.cu
var accumulateSource string

// accumulateLanes says among how many lanes the keys are dealt, and how many copies of the sums those share.
// With up to 256 rows of floats, each lane has its own.
func accumulateLanes(r device.Accumulate) (lanes, copies int) {
	const (
		busyThreads = 1 << 17
		fewThreads  = 1 << 13 // that still keep a GPU at work
		shortRun    = 1 << 12 // keys that one thread gets through in about a millisecond
		maxSums     = 1 << 22 // in all copies
	)
	width := r.Outer * r.Inner
	lanes = min(intmath.CeilDiv(busyThreads, width), intmath.CeilDiv(r.N, 8))
	copies = max(1, min(lanes, min(maxSums, r.N*width/8)/(r.Rows*width)))
	if r.Type != kernel.Int64 && (r.N/copies <= shortRun || copies*width >= fewThreads) {
		lanes = copies
	}
	return lanes, copies
}

func accumulate(r device.Accumulate, scratch device.Buffer) Recipe {
	const sumBytes, foldCopies = 8, 32
	value, sum := kernel.CUDAType(r.Type), "double"
	if r.Type == kernel.Int64 {
		sum = "unsigned long long"
	}
	width := r.Outer * r.Inner
	size := r.Rows * width
	recipe := Recipe{
		Unit: Unit{[2]*string{&accumulateSource},
			fmt.Sprintf("typedef %s Value;\ntypedef %s Sum;\nconstexpr int THREADS = %d;\n", value, sum, RoutineThreads)},
		Spans: []device.Span{span(r.Keys, 8*(r.KeysOffset+r.N)), span(r.Sums, size*sumBytes)},
	}
	var values uint64
	if r.Values != 0 {
		values = uint64(r.Values) + uint64(r.ValuesOffset*r.Type.Size())
		recipe.Spans = append(recipe.Spans, span(r.Values, (r.ValuesOffset+r.N*width)*r.Type.Size()))
	}
	lanes, copies := accumulateLanes(r)
	step := func(name string, threads int, argument []byte) {
		recipe.Steps = append(recipe.Steps, Step{name, intmath.CeilDiv(threads, RoutineThreads), argument})
	}
	table := func(sums device.Buffer) []byte {
		return words(uint64(r.Keys)+uint64(8*r.KeysOffset), values, uint64(sums),
			uint64(r.N), uint64(r.Rows), uint64(r.Outer), uint64(r.Inner), uint64(lanes), uint64(copies))
	}
	if copies == 1 {
		step("add", lanes*width, table(r.Sums))
		return recipe
	}
	recipe.Scratch = int64(copies * size * sumBytes)
	recipe.Spans = append(recipe.Spans, span(scratch, int(recipe.Scratch)))
	step("clear", copies*size, table(scratch))
	step("add", lanes*width, table(scratch))
	for copies > foldCopies {
		kept := intmath.CeilDiv(copies, foldCopies)
		step("fold", kept*size, words(uint64(scratch), uint64(scratch)+uint64(kept*size*sumBytes), uint64(kept*size), uint64((copies-kept)*size)))
		copies = kept
	}
	step("fold", size, words(uint64(r.Sums), uint64(scratch), uint64(size), uint64(copies*size)))
	return recipe
}

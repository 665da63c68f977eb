package render

import (
	_ "embed"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

//go:embed compact.cu
var compactSource string

func compact(r device.Compact) Recipe {
	size, runs, places := r.Type.Size(), device.MarkRuns(r.N), 1
	spans := append(r.Spans(), span(r.Out, r.Count*size))
	if r.In != 0 {
		in := device.Access{Buffer: r.In, Offset: r.First, Strides: []int{r.Stride}}
		places, spans = 0, append(spans, reach(&in, []int{r.N}, false, size))
	}
	prelude := fmt.Sprintf("typedef %s Element;\n#define PLACES %d\nconstexpr bool STRIDED = %t;\nconstexpr int THREADS = %d;\n",
		wordType(size, "uint4"), places, r.Stride != 1, RoutineThreads)
	return Recipe{
		Unit:  Unit{[2]*string{&compactSource}, prelude},
		Spans: spans,
		Steps: []Step{{Kernel: "compact", Blocks: intmath.CeilDiv(32*runs, RoutineThreads), Argument: words(uint64(r.Bits), uint64(r.Counts),
			uint64(r.In), uint64(r.Out), uint64(r.First), uint64(r.Stride), uint64(r.N), uint64(r.Count))}},
	}
}

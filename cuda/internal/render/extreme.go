package render

import (
	_ "embed"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

//go:embed extreme.cu
var extremeSource string

func extreme(r device.Extreme) Recipe {
	lines, size := r.Outer*r.Inner, r.Type.Size()
	table := words(uint64(r.In)+uint64(r.InOffset*size), uint64(r.Out)+uint64(8*r.OutOffset), uint64(lines), uint64(r.Length), uint64(r.Inner))
	return Recipe{
		Unit: Unit{[2]*string{&extremeSource}, fmt.Sprintf("typedef %s Value;\nconstexpr bool GREATEST = %t;\nconstexpr int THREADS = %d;\n",
			kernel.CUDAType(r.Type), r.How == kernel.Max, RoutineThreads)},
		Spans: []device.Span{span(r.In, (r.InOffset+lines*r.Length)*size), span(r.Out, 8*(r.OutOffset+lines))},
		Steps: []Step{{"extreme", intmath.CeilDiv(lines, RoutineThreads), table}},
	}
}

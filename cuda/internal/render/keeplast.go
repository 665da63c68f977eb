package render

import (
	_ "embed"
	"fmt"
	"math"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

//go:embed keeplast.cu
var keepLastSource string

func keepLast(r device.KeepLast, scratch device.Buffer) Recipe {
	slot, slotBytes := "unsigned", 4
	if r.N > math.MaxUint32 {
		slot, slotBytes = "unsigned long long", 8
	}
	slots, blocks := 2*r.N, intmath.CeilDiv(r.N, RoutineThreads)
	argument := words(uint64(r.Keys), uint64(scratch), uint64(r.N), uint64(slots))
	return Recipe{
		Unit: Unit{[2]*string{&keepLastSource}, fmt.Sprintf("typedef %s Key;\ntypedef %s Slot;\nconstexpr int THREADS = %d;\n",
			kernel.CUDAType(r.KeyType), slot, RoutineThreads)},
		Scratch: int64(slots * slotBytes),
		Spans:   []device.Span{span(scratch, slots*slotBytes), span(r.Keys, r.N*r.KeyType.Size())},
		Zero:    true,
		Steps:   []Step{{"claim", blocks, argument}, {"strike", blocks, argument}},
	}
}

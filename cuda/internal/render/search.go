package render

import (
	_ "embed"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

//go:embed search.cu
var searchSource string

func search(r device.Search) Recipe {
	table := orderedWords(r.Type, false, uint64(r.Sorted), uint64(r.Values), uint64(r.Counts), uint64(r.Length), uint64(r.N))
	return Recipe{
		Unit:  orderUnit(&searchSource, r.Type, ""),
		Spans: []device.Span{span(r.Sorted, r.Length*r.Type.Size()), span(r.Values, r.N*r.Type.Size()), span(r.Counts, 8*r.N)},
		Steps: []Step{{"search", intmath.CeilDiv(r.N, RoutineThreads), table}},
	}
}

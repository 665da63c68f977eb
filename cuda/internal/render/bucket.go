package render

import (
	_ "embed"
	"fmt"
	"math"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var (
	//go:embed bucket.cu
	bucketSource string
	//go:embed bucket_few.cu
	bucketFewSource string
	//go:embed bucket_many.cu
	bucketManySource string
)

const (
	fewBins    = 8   // up to which bucket_few.cu serves
	sharedBins = 256 // up to which bucket_many.cu keeps its tallies in shared memory
)

func bucket(r device.Bucket, scratch device.Buffer) Recipe {
	const (
		maxSegments = 1 << 14 // enough warps to fill any GPU
		roundKeys   = 256     // that a warp loads at once
	)
	bins := len(r.Bins)
	// With four keys of a segment for each bin, the tallies take at most two bytes for each key.
	length := intmath.RoundUp(max(intmath.CeilDiv(r.N, maxSegments), 4*bins), roundKeys)
	segments := intmath.CeilDiv(r.N, length)

	upload := binTable(r.Bins)
	starts := uint64(scratch) + uint64(len(upload))
	tallies := starts + uint64(8*bins)
	var few [2 * fewBins]uint64
	for i, bin := range r.Bins[:min(bins, fewBins)] {
		few[2*i], few[2*i+1] = uint64(bin.Start), uint64(bin.Count)
	}
	pass := append(words(uint64(r.Keys), uint64(scratch), tallies, starts, uint64(r.Places), uint64(r.Ordinals),
		uint64(r.N), uint64(bins), uint64(segments), uint64(length)), words(few[:]...)...)

	blocks, scratchBytes := intmath.CeilDiv(segments, RoutineThreads/32), len(upload)+8*bins*(1+segments)
	spans := []device.Span{
		span(scratch, scratchBytes), span(r.Keys, r.N*r.Type.Size()), span(r.Places, r.N*r.Type.Size()), span(r.Counts, 8*bins),
	}
	if r.Ordinals != 0 {
		spans = append(spans, span(r.Ordinals, r.N*r.Type.Size()))
	}
	return Recipe{
		Unit: bucketUnit(r), Scratch: int64(scratchBytes), Spans: spans, Upload: upload,
		Steps: []Step{
			{"count", blocks, pass},
			{"scan", bins, words(tallies, tallies, uint64(r.Counts), uint64(segments))},
			{"scan", 1, words(uint64(r.Counts), starts, 0, uint64(bins))},
			{"scatter", blocks, pass},
		},
	}
}

func bucketUnit(r device.Bucket) Unit {
	files, held := [2]*string{&bucketSource, &bucketManySource}, 0
	stepped := slices.ContainsFunc(r.Bins, func(bin device.Bin) bool { return bin.Step > 1 && bin.Count > 1 })
	if len(r.Bins) <= fewBins && !stepped {
		files[1], held = &bucketFewSource, ceilPow2(len(r.Bins))
	} else if len(r.Bins) <= sharedBins {
		held = sharedBins
	}
	return Unit{files, fmt.Sprintf("typedef %s Key;\nconstexpr int THREADS = %d, HELD_BINS = %d;\n",
		kernel.CUDAType(r.Type), RoutineThreads, held)}
}

// binTable returns an array of bucket.cu's struct Bin.
func binTable(bins []device.Bin) []byte {
	t := table{bytes: make([]byte, 0, 32*len(bins))}
	reach := math.MinInt
	for _, bin := range bins {
		last := bin.Start + (bin.Count-1)*bin.Step
		reach = max(reach, last)
		t.uint64s(uint64(bin.Start), uint64(last), uint64(bin.Step), uint64(reach))
	}
	return t.bytes
}

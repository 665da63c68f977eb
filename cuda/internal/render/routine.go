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
	//go:embed keeplast.cu
	keepLastSource string
)

// RoutineThreads is the size of every routine's blocks.
const RoutineThreads = 256

// Unit is the source of a routine's kernels, in a form that is cheap to compare.
type Unit struct {
	files   [2]*string
	prelude string
}

// Source returns the unit's CUDA C.
func (u Unit) Source() string {
	source := u.prelude
	for _, file := range u.files {
		if file != nil {
			source += *file
		}
	}
	return source
}

// Recipe says how to carry out a routine: put Upload at the start of the scratch, or zero all of it,
// and then start each step.
type Recipe struct {
	Unit    Unit
	Scratch int64
	Spans   []device.Span // that the steps touch, the scratch included
	Upload  []byte
	Zero    bool
	Steps   []Step
}

// Step is one start of a routine's kernel.
type Step struct {
	Kernel   string
	Blocks   int
	Argument []byte
}

// Routine returns the recipe of a routine whose scratch lies at an address.
func Routine(r device.Routine, scratch device.Buffer) (Recipe, error) {
	switch r := r.(type) {
	case device.Gemm:
		return skinny(r, scratch)
	case device.Extreme:
		return extreme(r), nil
	case device.Scan:
		return scan(r, scratch), nil
	case device.Mark:
		return mark(r)
	case device.Compact:
		return compact(r), nil
	case device.Accumulate:
		return accumulate(r.Real(), scratch), nil
	case device.Bucket:
		return bucket(r, scratch), nil
	case device.KeepLast:
		return keepLast(r, scratch), nil
	case device.Sort:
		return sortRows(r, scratch), nil
	case device.Search:
		return search(r), nil
	}
	return Recipe{}, fmt.Errorf("a GPU has no routine %T", r)
}

func span(b device.Buffer, bytes int) device.Span { return device.Span{Buffer: b, Bytes: int64(bytes)} }

func words(numbers ...uint64) []byte {
	var t table
	t.uint64s(numbers...)
	return t.bytes
}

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

// reach returns the bytes that an access can touch, as Access.Reach has them, given the size of an element.
func reach(a *device.Access, shape []int, indexed bool, size int) device.Span {
	low, high := a.Reach(shape, indexed)
	return device.Span{Buffer: a.Buffer, Offset: int64(low * size), Bytes: int64((high + 1 - low) * size)}
}

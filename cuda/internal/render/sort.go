package render

import (
	_ "embed"
	"fmt"
	"math/bits"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var (
	//go:embed order.cu
	orderSource string
	//go:embed sort_radix.cu
	sortRadixSource string
	//go:embed sort_short.cu
	sortShortSource string
	//go:embed search.cu
	searchSource string
)

const (
	sortItems  = 8
	sortTile   = sortItems * RoutineThreads
	sortDigits = 256
)

// wordTypes has a type for each size of element. Wide is order.cu's.
var wordTypes = map[int]string{1: "unsigned char", 2: "unsigned short", 4: "unsigned", 8: "unsigned long long", 16: "struct Wide"}

// orderUnit depends on little more than the sizes of the dtypes, so that they share their kernels.
func orderUnit(source *string, keys kernel.DType, payloadSize int) Unit {
	isComplex := 0
	if keys.Kind() == kernel.KindComplex {
		isComplex = 1
	}
	return Unit{files: [2]*string{&orderSource, source}, prelude: fmt.Sprintf(
		"#define SIZE %d\n#define COMPLEX %d\ntypedef %s Word;\ntypedef %s Payload;\nconstexpr unsigned THREADS = %d, ITEMS = %d;\n",
		keys.Size(), isComplex, wordTypes[keys.Size()], wordTypes[payloadSize], RoutineThreads, sortItems)}
}

// orderedWords returns a table that begins with order.cu's struct Order.
func orderedWords(t kernel.DType, falling bool, rest ...uint64) []byte {
	o := kernel.OrderOf(t, falling)
	return append(words(o.Sign, o.Infinity, o.Flip), words(rest...)...)
}

func sortRows(r device.Sort, scratch device.Buffer) Recipe {
	keyBytes, payloadBytes := r.Bytes()
	recipe, payloadSize := Recipe{Spans: []device.Span{span(r.Keys, keyBytes)}}, kernel.Int32.Size()
	if r.Payload != 0 {
		recipe.Spans, payloadSize = append(recipe.Spans, span(r.Payload, payloadBytes)), r.PayloadType.Size()
	}
	if r.Length > sortTile {
		recipe.Unit = orderUnit(&sortRadixSource, r.KeyType, payloadSize)
		recipe.Steps, recipe.Scratch = radixPasses(r, uint64(scratch))
		recipe.Spans = append(recipe.Spans, span(scratch, int(recipe.Scratch)))
		return recipe
	}
	widthBits := bits.Len(uint(r.Length - 1))
	table := orderedWords(r.KeyType, r.Falling, uint64(r.Keys), uint64(r.Payload), uint64(r.Rows), uint64(r.Length), uint64(widthBits))
	recipe.Unit = orderUnit(&sortShortSource, r.KeyType, payloadSize)
	recipe.Steps = []Step{{"sort_rows", ceilDiv(r.Rows<<widthBits, sortTile), table}}
	return recipe
}

// radixPasses moves the elements to the scratch and back in turn, and returns the bytes that they need of it.
func radixPasses(r device.Sort, scratch uint64) (steps []Step, bytes int64) {
	const (
		enoughBlocks = 1 << 11 // to fill any GPU
		alignment    = 256
	)
	// Two tiles or more keep the tallies small beside the keys.
	segmentLength := roundUp(max(ceilDiv(r.Length, ceilDiv(enoughBlocks, r.Rows)), 2*sortTile), sortTile)
	segments := ceilDiv(r.Length, segmentLength)
	take := func(size int) uint64 {
		at := scratch + uint64(bytes)
		bytes += int64(roundUp(size, alignment))
		return at
	}
	keyBytes, payloadBytes := r.Bytes()
	keys, payload := [2]uint64{uint64(r.Keys), take(keyBytes)}, [2]uint64{}
	if r.Payload != 0 {
		payload = [2]uint64{uint64(r.Payload), take(payloadBytes)}
	}
	tallies, totals := take(8*r.Rows*sortDigits*segments), take(8*r.Rows*sortDigits)
	// Keys of one byte have a second pass, in which every digit is zero, to bring them back.
	for pass := range max(r.KeyType.Size(), 2) {
		from, to := pass%2, 1-pass%2
		table := orderedWords(r.KeyType, r.Falling, keys[from], keys[to], payload[from], payload[to], tallies, totals,
			uint64(r.Length), uint64(segments), uint64(segmentLength), uint64(pass))
		steps = append(steps,
			Step{"count", r.Rows * segments, table},
			Step{"scan", r.Rows * sortDigits / (RoutineThreads / 32), table},
			Step{"scatter", r.Rows * segments, table})
	}
	return steps, bytes
}

func search(r device.Search) Recipe {
	table := orderedWords(r.Type, false, uint64(r.Sorted), uint64(r.Values), uint64(r.Counts), uint64(r.Length), uint64(r.N))
	return Recipe{
		Unit:  orderUnit(&searchSource, r.Type, 1),
		Spans: []device.Span{span(r.Sorted, r.Length*r.Type.Size()), span(r.Values, r.N*r.Type.Size()), span(r.Counts, 8*r.N)},
		Steps: []Step{{"search", ceilDiv(r.N, RoutineThreads), table}},
	}
}

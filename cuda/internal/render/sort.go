package render

import (
	"cmp"
	_ "embed"
	"fmt"
	"math/bits"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

var (
	//go:embed order.cu
	orderSource string
	//go:embed sort_radix.cu
	sortRadixSource string
	//go:embed sort_short.cu
	sortShortSource string
	//go:embed sort_merge.cu
	sortMergeSource string
	//go:embed search.cu
	searchSource string
)

const (
	shortItems = 8 // of sort_short.cu's tile, for each thread
	shortTile  = shortItems * RoutineThreads
	sortDigits = 256
	// maxMergePasses bounds the launches of a merge, which are two for each pair of runs.
	maxMergePasses = 4
)

// wordTypes has a type for each size of element. Wide is order.cu's.
var wordTypes = map[int]string{1: "unsigned char", 2: "unsigned short", 4: "unsigned", 8: "unsigned long long", 16: "struct Wide"}

// orderUnit depends on the keys' size and kind alone, so that dtypes share their kernels.
func orderUnit(source *string, keys kernel.DType, prelude string) Unit {
	number := map[bool]int{true: 1}
	return Unit{files: [2]*string{&orderSource, source}, prelude: prelude + fmt.Sprintf(
		"#define SIZE %d\n#define FLOAT %d\n#define COMPLEX %d\ntypedef %s Word;\nconstexpr unsigned THREADS = %d;\n",
		keys.Size(), number[keys.Kind() == kernel.KindFloat], number[keys.Kind() == kernel.KindComplex], wordTypes[keys.Size()], RoutineThreads)}
}

// orderedWords returns a table that begins with order.cu's struct Order.
func orderedWords(t kernel.DType, falling bool, rest ...uint64) []byte {
	o := kernel.OrderOf(t, falling)
	return append(words(o.Sign, o.Infinity, o.Flip), words(rest...)...)
}

// sorting is a Sort's recipe in the making.
type sorting struct {
	device.Sort
	Recipe
	scratch device.Buffer
}

func sortRows(r device.Sort, scratch device.Buffer) Recipe {
	keyBytes, payloadBytes := r.Bytes()
	s := sorting{Sort: r, scratch: scratch}
	s.From = cmp.Or(r.From, r.Keys)
	s.Spans = []device.Span{span(s.From, keyBytes), span(r.Keys, keyBytes)}
	if r.Payload != 0 {
		s.Spans = append(s.Spans, span(r.Payload, payloadBytes))
	} else {
		s.PayloadType = kernel.Int32
	}
	if r.Length <= shortTile {
		s.network()
		return s.Recipe
	}
	if len(r.Runs) > 1 && s.mergePasses() <= min(r.KeyType.Size(), maxMergePasses) {
		s.merge()
	} else {
		s.radix()
	}
	s.Spans = append(s.Spans, span(scratch, int(s.Scratch)))
	return s.Recipe
}

// take returns the address of some more bytes of the scratch.
func (s *sorting) take(bytes int) uint64 {
	const alignment = 256
	at := uint64(s.scratch) + uint64(s.Scratch)
	s.Scratch += int64(intmath.RoundUp(bytes, alignment))
	return at
}

// unit returns the unit of a file whose tiles have so many elements for each thread.
func (s *sorting) unit(source *string, items int, prelude string) Unit {
	return orderUnit(source, s.KeyType, prelude+fmt.Sprintf("typedef %s Payload;\nconstexpr unsigned ITEMS = %d;\n",
		wordTypes[s.PayloadType.Size()], items))
}

func (s *sorting) network() {
	widthBits := bits.Len(uint(s.Length - 1))
	table := orderedWords(s.KeyType, s.Falling, uint64(s.From), uint64(s.Keys), uint64(s.Payload), uint64(s.Rows), uint64(s.Length), uint64(widthBits))
	s.Unit = s.unit(&sortShortSource, shortItems, "")
	s.Steps = []Step{{Kernel: "sort_rows", Blocks: intmath.CeilDiv(s.Rows<<widthBits, shortTile), Argument: table}}
}

// spares returns room in the scratch for the keys and the payload, which go there and back in turn.
func (s *sorting) spares() (keys, payload uint64) {
	keyBytes, payloadBytes := s.Bytes()
	return s.take(keyBytes), s.take(payloadBytes)
}

// mergePasses returns how many passes join the runs two by two, and bring them back from the spares.
func (s *sorting) mergePasses() int { return intmath.RoundUp(bits.Len(uint(len(s.Runs)-1)), 2) }

func (s *sorting) merge() {
	// An odd number keeps the threads on different banks of shared memory.
	items := min(64/s.KeyType.Size(), 14) + 1
	tile := items * RoutineThreads
	s.Unit = s.unit(&sortMergeSource, items, "")
	spareKeys, sparePayload := s.spares()
	if s.Payload == 0 {
		sparePayload = 0
	}
	keys, payload := [2]uint64{uint64(s.From), spareKeys}, [2]uint64{uint64(s.Payload), sparePayload}
	splits := s.take(8 * (intmath.CeilDiv(s.Length, tile) + 1))
	start := func(run int) int {
		if run >= len(s.Runs) {
			return s.Length
		}
		return s.Runs[run]
	}
	for pass := range s.mergePasses() {
		from, to, width := pass%2, 1-pass%2, 1<<pass
		for run := 0; run < len(s.Runs); run += 2 * width {
			first, middle, end := start(run), start(run+width), start(run+2*width)
			table := orderedWords(s.KeyType, s.Falling, keys[from], keys[to], payload[from], payload[to], splits, uint64(first), uint64(middle), uint64(end))
			tiles := intmath.CeilDiv(end-first, tile)
			s.Steps = append(s.Steps,
				Step{Kernel: "split", Blocks: intmath.CeilDiv(tiles+1, RoutineThreads), Argument: table},
				Step{Kernel: "merge", Blocks: tiles, Argument: table})
		}
		keys[0] = uint64(s.Keys)
	}
}

func (s *sorting) radix() {
	const (
		enoughBlocks = 1 << 11 // to fill any GPU
		threadBytes  = 128     // of a tile
		window       = 4       // tiles that a look back reads at once
	)
	items := threadBytes / max(s.KeyType.Size(), s.PayloadType.Size(), 4)
	tiles, placeSize := intmath.CeilDiv(s.Length, items*RoutineThreads), 4
	if s.Length >= 1<<30 { // a notice takes two bits of a Place
		placeSize = 8
	}
	s.Unit = s.unit(&sortRadixSource, items, fmt.Sprintf("typedef %s Place;\nconstexpr bool CARRIES = %t;\nconstexpr unsigned WINDOW = %d;\n",
		wordTypes[placeSize], s.Payload != 0, window))

	// Keys of one byte have a second pass, in which every digit is the same, to bring them back.
	passes := max(s.KeyType.Size(), 2)
	spareKeys, sparePayload := s.spares()
	line := placeSize * sortDigits
	tickets, varied, totals, notices := s.take(window*line), s.take(4), s.take(s.Rows*passes*line), s.take(s.Rows*tiles*line)
	bookWords := int(s.take(0)-tickets) / placeSize
	segmentLength := intmath.CeilDiv(tiles, intmath.CeilDiv(enoughBlocks, s.Rows)) * items * RoutineThreads
	segments := intmath.CeilDiv(s.Length, segmentLength)
	for pass := range passes {
		table := orderedWords(s.KeyType, s.Falling, uint64(s.From), uint64(s.Keys), spareKeys, uint64(s.Payload), sparePayload,
			tickets, varied, totals, notices, uint64(bookWords), uint64(s.Length), uint64(tiles), uint64(segments), uint64(segmentLength), uint64(pass))
		if pass == 0 {
			s.Steps = []Step{
				{Kernel: "clear", Blocks: min(intmath.CeilDiv(bookWords, RoutineThreads), enoughBlocks), Argument: table},
				{Kernel: "count", Blocks: s.Rows * segments, Argument: table},
			}
		}
		s.Steps = append(s.Steps, Step{Kernel: "move", Blocks: s.Rows * tiles, Argument: table})
	}
}

func search(r device.Search) Recipe {
	table := orderedWords(r.Type, false, uint64(r.Sorted), uint64(r.Values), uint64(r.Counts), uint64(r.Length), uint64(r.N))
	return Recipe{
		Unit:  orderUnit(&searchSource, r.Type, ""),
		Spans: []device.Span{span(r.Sorted, r.Length*r.Type.Size()), span(r.Values, r.N*r.Type.Size()), span(r.Counts, 8*r.N)},
		Steps: []Step{{"search", intmath.CeilDiv(r.N, RoutineThreads), table}},
	}
}

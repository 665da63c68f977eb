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
	//go:embed sort_radix.cu
	sortRadixSource string
	//go:embed sort_short.cu
	sortShortSource string
	//go:embed sort_merge.cu
	sortMergeSource string
)

const (
	shortItems = 8 // of sort_short.cu's tile, for each thread
	shortTile  = shortItems * RoutineThreads
	sortDigits = 256
	// maxMergePasses bounds the launches of a merge, which are two for each pair of runs.
	maxMergePasses = 4
)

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
		wordType(s.PayloadType.Size(), wideWord), items))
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
		wordType(placeSize, wideWord), s.Payload != 0, window))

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

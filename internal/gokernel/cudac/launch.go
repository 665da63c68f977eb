package cudac

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

const (
	forThreads    = 256           // of a block of For
	maxUnchecked  = math.MaxInt32 // teams of one start
	checkedBlocks = 1 << 14       // many times what a GPU holds, and yet they start and leave within a millisecond
	lineBytes     = 16            // in which scratch is cleared
	verdictWords  = 8

	// TallyBytes is the size of the memory in which a checked launch gathers its outcome. It must be set to 0xff before.
	TallyBytes = 18 * 8
)

// Start is one start of a kernel in a module.
type Start struct {
	Kernel                       string
	Blocks, Threads, SharedBytes int
	Argument                     []byte
}

// Watch has the addresses that a checked launch needs. The zero Watch asks for an unchecked one.
type Watch struct {
	Tally uint64
	Halt  uint64 // of 32 bits that the host sets
}

// Starts yields what runs some teams of a launch. A base is the address at which an array's element 0 would lie.
func Starts(l *gokernel.Launch, teams gokernel.Span, bases []uint64, watch Watch) iter.Seq[Start] {
	s, together := Start{Kernel: Unchecked, Threads: forThreads}, forThreads // teams that a block runs at once
	if l.Kernel.Kind == gokernel.Teams {
		s.Threads, together = l.Grid.Size, 1
	}
	if l.Kernel.Scratch != nil {
		s.SharedBytes = intmath.RoundUp(l.Grid.Scratch, lineBytes)
	}
	share, most := together, maxUnchecked
	if watch != (Watch{}) {
		s.Kernel, share, most = Checked, intmath.RoundUp(intmath.CeilDiv(teams.Len(), checkedBlocks), together), teams.Len()
	}
	return func(yield func(Start) bool) {
		for first := teams.Start; first < teams.Stop; first += most {
			count := min(teams.Stop-first, most)
			s.Blocks = intmath.CeilDiv(count, share)
			s.Argument = argument(l, bases, uint64(first), uint64(count), uint64(share),
				uint64(l.Grid.League), uint64(l.Grid.Scratch), uint64(s.SharedBytes/lineBytes), watch.Tally, watch.Halt)
			if !yield(s) {
				return
			}
		}
	}
}

// Judgement returns what writes the verdict of a checked launch, after all its starts.
func Judgement(watch Watch, verdict uint64) Start {
	return Start{Kernel: Judge, Blocks: 1, Threads: verdictWords, Argument: appendWords(nil, watch.Tally, verdict)}
}

// launchWords is the size of a go::Launch.
const launchWords = 8

// argument returns a struct Kernel, which starts with the words of a go::Launch.
func argument(l *gokernel.Launch, bases []uint64, launch ...uint64) []byte {
	size := argumentBytes(l.Kernel)
	bytes := appendWords(make([]byte, 0, size), launch...)
	for i, base := range bases {
		bytes = appendWords(bytes, base, uint64(l.Lens[i]))
	}
	for _, s := range l.Scalars {
		s = s.Cast(kernel.CUDAHeld(s.Type))
		bytes = bytes[:after(len(bytes), s.Type)]
		s.Put(bytes, len(bytes)/s.Type.Size()-1)
	}
	return bytes[:size]
}

func argumentBytes(k *gokernel.Kernel) int {
	size := 8*launchWords + 16*len(k.Arrays)
	for _, v := range k.Params {
		size = after(size, kernel.CUDAHeld(v.DType))
	}
	return intmath.RoundUp(size, 16)
}

// after returns where a member ends that follows so many bytes. Each is aligned to its size.
func after(bytes int, t kernel.DType) int { return intmath.RoundUp(bytes, t.Size()) + t.Size() }

func appendWords(bytes []byte, words ...uint64) []byte {
	for _, word := range words {
		bytes = binary.LittleEndian.AppendUint64(bytes, word)
	}
	return bytes
}

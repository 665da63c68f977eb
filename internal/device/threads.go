package device

import (
	"encoding/binary"

	"github.com/xrepl-go/xrepl/internal/gokernel"
)

// Threads runs some teams of a user's kernel.
type Threads struct {
	gokernel.Launch
	Parts []Part // one or more, by rising teams
	// Verdict has VerdictBytes, which the routine fills. Without one, the checks are proven to hold and the loops to end soon,
	// and none is made. One Prepare readies the kernel for both, so which it is never causes a compilation.
	//
	// With one, threads above one that has failed may end early, or not start.
	Verdict Buffer
}

// Part is teams that find each array in one buffer.
type Part struct {
	Teams   gokernel.Span // not empty
	Windows []Window      // by Kernel.Arrays; two may be the same memory
	// Row, unless it is zero, is a hint that indices jump at each multiple of so many teams, and move evenly between.
	Row int
}

// Window is the elements of an array that some teams can reach: they are proven to touch no others. Without any it has no buffer.
type Window struct {
	Elements gokernel.Span
	Buffer   Buffer
	Offset   int // of the first of them, in elements
}

// VerdictBytes is the size of a verdict. Its little-endian 64-bit words are: an Outcome; the lowest failing thread, its check,
// and that check's values; and the device's own.
const VerdictBytes = 64

// Outcome says how threads have ended.
type Outcome uint64

// The outcomes.
const (
	Finished Outcome = iota
	Faulted
	Halted // some thread was cut short by Halt, whether or not one has failed
)

// ReadVerdict decodes a verdict.
func ReadVerdict(data []byte) (Outcome, gokernel.Fault) {
	word := func(i int) int64 { return int64(binary.LittleEndian.Uint64(data[8*i:])) }
	return Outcome(word(0)), gokernel.Fault{Thread: int(word(1)), Check: int(word(2)), Values: [...]int64{word(3), word(4), word(5)}}
}

func (Threads) routine() {}

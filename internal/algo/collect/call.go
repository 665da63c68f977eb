package collect

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// MaxRanks bounds a group, whose schedule may have a move for each pair of ranks.
const MaxRanks = 1024

// Kind is a collective.
type Kind uint8

// The collectives, and the result that each gives rank r. Joins and cuts are along axis 0.
const (
	AllReduce     Kind = iota // Op over all sources
	Reduce                    // the same, on Root alone
	ReduceScatter             // part r of that; the first parts are longer where the length does not divide
	Scan                      // Op over sources 0 to r
	Broadcast                 // Root's source
	AllGather                 // all sources joined
	Gather                    // the same, on Root alone
	Scatter                   // part r of Root's source
	AllToAll                  // part r of each source, joined
	AllToAllV                 // the same, with the parts that Counts gives
	Shift                     // the source of rank r-By
)

// String returns the name of the public call.
func (k Kind) String() string {
	return [...]string{
		"AllReduce", "Reduce", "ReduceScatter", "Scan", "Broadcast", "AllGather", "Gather", "Scatter", "AllToAll", "AllToAllV", "Shift",
	}[k]
}

func (k Kind) combines() bool { return k <= Scan }

// Algorithm is the path that data takes between ranks.
type Algorithm uint8

// The algorithms.
const (
	Fastest Algorithm = iota // one of the others, by the size and the devices
	Ring                     // rank r sends to rank r+1
	Tree                     // binomial trees
	Direct                   // straight to the rank that needs it
	byNCCL                   // its own collective, in place of a schedule's steps
)

// String returns the name that the ledger shows.
func (a Algorithm) String() string {
	return [...]string{"default", "ring", "tree", "direct", "NCCL's own"}[a]
}

// Call is what the ranks of a collective agree on. A kind ignores the fields that it has no use for.
type Call struct {
	Kind      Kind
	Algorithm Algorithm
	Op        kernel.Reduction
	Root      int
	By        int     // of Shift
	Counts    [][]int // of AllToAllV: at [i][j], the rows that rank i sends to rank j; the caller checks them

	axis int // that is cut and joined: 0, unless Along names another
}

func (c Call) checkRoot(ranks int) error {
	if c.Root < 0 || c.Root >= ranks {
		return fmt.Errorf("there is no root %d: the ranks are 0 to %d", c.Root, ranks-1)
	}
	return nil
}

func checkRanks(ranks int) error {
	if ranks > MaxRanks {
		return fmt.Errorf("%d ranks are more than the limit of %d; Reshard to fewer blocks first", ranks, MaxRanks)
	}
	return nil
}

// Below this many bytes a rank, a message costs more than its bytes do.
const smallBuffer = 64 << 10

// circumstances is what the choice of an algorithm depends on.
type circumstances struct {
	dtype    kernel.DType
	bytes    int64 // of the largest input
	distinct bool  // each rank has a device to itself, and none is Host
	readable bool  // a kernel on each rank can read the buffers of the others
}

// choose returns the algorithm that the call names, or else the fastest.
func (c Call) choose(in circumstances) Algorithm {
	small := in.bytes < smallBuffer
	switch {
	case c.Algorithm != Fastest:
		return c.Algorithm
	case !in.distinct, c.Kind >= AllGather: // a detour would move more bytes, and save none
		return Direct
	case c.Kind.combines() && in.dtype.IsHalf(): // each hop would round
		return Direct
	case small && c.Kind == AllReduce: // the fewest messages
		return Tree
	case small:
		return Direct
	case c.Kind == Scan: // the fewest bytes
		return Ring
	case in.readable:
		return Direct
	case c.Kind == Reduce || c.Kind == Broadcast:
		return Tree
	}
	return Ring
}

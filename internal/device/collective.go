package device

import (
	"errors"
	"time"

	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Pattern is a collective that NCCL has.
type Pattern uint8

// The patterns. The first three combine elements, and the others move bytes.
const (
	AllReduce Pattern = iota
	Reduce
	ReduceScatter
	Broadcast
	AllGather
)

// Collective is one rank's part in a collective among processes. A span for which the rank has no use is empty.
type Collective struct {
	Pattern Pattern
	How     kernel.Reduction // as Combinable returns it
	Type    kernel.DType     // likewise
	Root    int
	In, Out Span // the same, or apart
}

// Combinable returns the reduction and the dtype with which NCCL combines elements as xrepl does, if there are any.
// Its minimum and maximum drop NaN.
func Combinable(how kernel.Reduction, t kernel.DType) (kernel.Reduction, kernel.DType, bool) {
	switch {
	case t == kernel.Bool && (how == kernel.Sum || how == kernel.Max):
		return kernel.Max, kernel.Uint8, true
	case t == kernel.Bool:
		return kernel.Min, kernel.Uint8, true
	case t.IsInteger():
		return how, t, t.Size() != 2
	case t != t.Component():
		return how, t.Component(), how == kernel.Sum
	}
	return how, t, how == kernel.Sum || how == kernel.Prod
}

// Joiner is a Device that can be a member of NCCL's cliques, whose other members are any processes.
type Joiner interface {
	// Clique begins a call after the work queued so far, unless it is an Await, and waits up to CliquePoll for its end.
	// The call runs beside later work, which must leave its spans alone. A member makes one call at a time, which only
	// an Abort cuts short. An error ends the member, and leaves the device as it was.
	Clique(call CliqueCall) (CliqueReply, error)
}

// ErrNoJoiner follows the name of a device that is no Joiner, and "is".
var ErrNoJoiner = errors.New("no GPU, and NCCL joins only GPUs; NewCliqueID joins goroutines on any devices")

// CliquePoll is how long Joiner.Clique blocks at most, but for an Abort.
const CliquePoll = 20 * time.Millisecond

// Verb is what a member of a clique does.
type Verb uint8

// The verbs, and the fields of a CliqueCall that they take.
const (
	Await    Verb = iota // the call that has begun
	NewID                // which needs no member
	Join                 // ID, Size and Rank
	Split                // Parent, Color and Key
	Collect              // Collective
	Transfer             // Sends and Receives, whose peers are ranks
	Leave                // when what was sent has gone
	Abort                // at once
)

// CliqueCall is a call of a member.
type CliqueCall struct {
	Verb            Verb
	Member, Parent  uint64 // handles, which the caller chooses at a Join or a Split
	ID              [128]byte
	Size, Rank      int
	Color, Key      int
	Collective      Collective
	Sends, Receives []Message
}

// CliqueReply says whether a call has ended, and then where the member is in its clique.
type CliqueReply struct {
	Done       bool
	Rank, Size int
	ID         [128]byte // of NewID
}

// Group is the devices of a collective, in the order of their ranks. Nil is all devices, in the order of their IDs.
type Group []int

// Members returns the devices of a group, on a machine that has count.
func (g Group) Members(count int) []int {
	if g != nil {
		return g
	}
	return intmath.Counting(count)
}

// MaxGroups is how many groups a device collects in, beside that of all. Each takes memory outside the device's limit.
const MaxGroups = 4

// Collector is a Device of a job whose carrier may have collectives of its own.
type Collector interface {
	// Collects reports whether it has them for a group. All devices of a machine give the same answer.
	Collects(g Group) bool
	// Collect queues this device's part in one; the others' must follow at once. It is a step as Exchange is,
	// in which every member receives from every other.
	Collect(g Group, c Collective)
}

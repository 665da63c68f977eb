package exchange

import (
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Activity says what an entry of a journal is.
type Activity uint8

// The activities.
const (
	Computes Activity = iota // a kernel or a routine
	Copies                   // elements within a device
	Sends                    // a transfer
)

// Entry is one piece of work, as it was queued. A journal is the same whatever routes the devices have: a transfer
// is one entry, and the kernels that pack it, unpack it or only read it from a peer are none.
type Entry struct {
	Activity Activity
	Counted  bool // it is one of Stats.Kernels
	// Precision is the dtype at whose speed the Arithmetic runs: Float16, Float32 or Float64.
	Precision kernel.DType
	Purpose   // of a transfer, a copy, or a kernel that has a Step

	Device int   // that runs a kernel or a copy, or sends a transfer
	To     int   // of a transfer
	Bytes  int64 // of a transfer
	// Step numbers a journal's steps of transfers from 1, those of overhead too. The entries of a step are adjacent: its transfers,
	// which run at once, and then any kernels that combine their elements as they arrive. Other entries have 0.
	Step int
	// Beside is how many of the following steps run beside a kernel or a copy, and do not wait for it.
	Beside int

	// Read and Written are bytes of elements. Wasted is those that memory delivers with them, where they are scattered.
	Read, Written, Wasted int64
	Arithmetic            float64 // operations

	name    string
	program *kernel.Program
}

// Name says what the work is: "Mul, Add, Sum", "Sort", "copy", or a transfer's reason.
func (e *Entry) Name() string {
	switch {
	case e.Activity == Sends:
		return e.Reason
	case e.program == nil:
		return e.name
	}
	var names []string
	plain := "fill"
	for _, n := range e.program.Nodes {
		name := ""
		switch n.Form {
		case kernel.Apply:
			name = n.Op.Name
		case kernel.Call:
			name = "Map"
		case kernel.Gather:
			name = "gather"
		case kernel.Load:
			plain = "copy"
		default:
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch s := e.program.Statement; {
	case s.Action == kernel.Reduce:
		names = append(names, s.Reduction.String())
	case s.Action == kernel.Scatter:
		names = append(names, "scatter")
	case names == nil:
		return plain
	}
	return strings.Join(names, ", ")
}

// spillEntries is how many entries a journal that spills gathers first. Short work thus ends before it is modelled.
const spillEntries = 1 << 13

// journal is the entries of one meter.
type journal struct {
	entries     []Entry
	spill       func([]Entry) // or nil, to keep them all
	step, steps int           // the ledger's number of the last step with a transfer, and how many there were
}

// add takes an entry whose Step is the ledger's number, or 0.
func (j *journal) add(e Entry) {
	continues := e.Step != 0 && e.Step == j.step
	if j.spill != nil && len(j.entries) >= spillEntries && !continues {
		j.spill(j.entries)
		j.entries = j.entries[:0]
	}
	switch {
	case continues:
		e.Step = j.steps
	case e.Activity == Sends:
		j.step, j.steps = e.Step, j.steps+1
		e.Step = j.steps
	default:
		j.step, e.Step = 0, 0
	}
	j.entries = append(j.entries, e)
}

package gokernel

import (
	"fmt"
	"go/token"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Limits that are the same on every device, so that what runs on a laptop runs on a GPU.
const (
	MaxTeamSize   = 1024
	MaxScratch    = 48 << 10 // bytes, of a team
	MaxLocalBytes = 4 << 10  // in all the local memories of a thread
	MaxArgs       = 32
	MaxParams     = 80
	MaxThreads    = 1 << 48 // of a launch
)

// Grid is the threads of a launch.
type Grid struct {
	League, Size int
	Scratch      int // bytes
}

// Launch is a kernel of For or Teams with all that it is given, but for the arrays' elements.
type Launch struct {
	Kernel  *Kernel
	Grid    Grid
	Scalars []kernel.Scalar // by Kernel.Params, and of their types
	Lens    []int           // by Kernel.Arrays
}

// Span is the numbers from Start up to Stop, without that.
type Span struct{ Start, Stop int }

// Len returns how many there are.
func (s Span) Len() int { return max(0, s.Stop-s.Start) }

// Thread names a thread for people: "team 0, thread 1", or "thread 1" where there are no teams.
func (l *Launch) Thread(thread int) string {
	if l.Kernel.Kind != Teams {
		return fmt.Sprint("thread ", thread)
	}
	return fmt.Sprintf("team %d, thread %d", thread/l.Grid.Size, thread%l.Grid.Size)
}

// Message says what has failed, given the values that the check's had.
func (c *Check) Message(values [MaxValues]int64) string {
	numbers := make([]any, len(c.Values))
	for i, e := range c.Values {
		if numbers[i] = values[i]; e.Type() == kernel.Uint64 {
			numbers[i] = uint64(values[i])
		}
	}
	return fmt.Sprintf(c.Format, numbers...)
}

// Error is a fault of a launch, or what the checker has found in one.
type Error struct {
	Thread int // at fault
	Text   string
	// Finding is set if only the checker sees it, so that a debugger has to check again to find the place.
	Finding bool
}

// Error returns the Text.
func (e *Error) Error() string { return e.Text }

// Where names a place in the user's code as messages do: "heat.go:12".
func Where(pos token.Position) string { return fmt.Sprintf("%s:%d", pos.Filename, pos.Line) }

// Explain returns a fault as "heat.go:12: s[1]: index out of range with length 1, in team 0, thread 1".
func (l *Launch) Explain(f Fault) *Error {
	c := l.Kernel.Checks[f.Check]
	text := fmt.Sprintf("%s: %s, in %s", Where(c.Pos), c.Message(f.Values), l.Thread(f.Thread))
	return &Error{Thread: f.Thread, Text: text}
}

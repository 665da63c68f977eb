package gokernel

import (
	"fmt"
	"go/token"

	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Fault is the failure of a check in a thread.
type Fault struct {
	Thread int // LeagueRank·Size + Rank
	Check  int // its ID
	Values [MaxValues]int64
}

// Message says what has failed, given what the check's Values came to.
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

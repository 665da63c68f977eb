package ranks

import (
	"fmt"
	"strconv"
	"strings"
)

// Up to this many ranks are listed one by one. Of more, those that do the same are folded.
const maxListed = 8

// Failure is the one error of a world: its first cause, and what each rank was doing.
type Failure struct {
	reason   string
	cause    error
	panicked bool
	doings   []string // by rank
}

// Error returns the cause, and what each rank was doing.
func (f *Failure) Error() string { return f.reason + " (" + report(f.doings) + ")" }

// Unwrap returns the error with which a rank panicked, or ErrInterrupted, or nil.
func (f *Failure) Unwrap() error { return f.cause }

func report(doings []string) string {
	var groups [][]int // of ranks, in the order of their first
	at := map[string]int{}
	for rank, doing := range doings {
		if i, ok := at[doing]; ok && len(doings) > maxListed {
			groups[i] = append(groups[i], rank)
		} else {
			at[doing], groups = len(groups), append(groups, []int{rank})
		}
	}
	lines := make([]string, len(groups))
	for i, ranks := range groups {
		lines[i] = named(ranks) + ": " + doings[ranks[0]]
	}
	return strings.Join(lines, "; ")
}

// named returns "rank 3", or "ranks 0-4, 7, 8".
func named(ranks []int) string {
	if len(ranks) == 1 {
		return fmt.Sprintf("rank %d", ranks[0])
	}
	var runs []string
	for rest := ranks; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0]+n {
			n++
		}
		if n < 3 {
			runs, rest = append(runs, strconv.Itoa(rest[0])), rest[1:]
		} else {
			runs, rest = append(runs, fmt.Sprintf("%d-%d", rest[0], rest[n-1])), rest[n:]
		}
	}
	return "ranks " + strings.Join(runs, ", ")
}

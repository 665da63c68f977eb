package coherence

import "fmt"

// State is what a block or a copy is worth. The numbers are public, through package xarray.
type State uint8

// The states.
const (
	Invalid  State = iota // stale or absent
	Shared                // valid, and some of it is valid elsewhere too
	Modified              // the only valid copy
	Partial               // one contribution to a reduction that is not yet combined
	Pending               // not yet computed
)

// String returns the state's name, such as "Modified".
func (s State) String() string {
	if s > Pending {
		return fmt.Sprintf("State(%d)", uint8(s))
	}
	return [...]string{"Invalid", "Shared", "Modified", "Partial", "Pending"}[s]
}

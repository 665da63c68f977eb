package gokernel

import (
	"fmt"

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
	League, Size int // the number of teams, and of threads in each
	Scratch      int // bytes, of each team
}

// Launch is a kernel of For or Teams with all that it is given, but for the arrays' elements.
type Launch struct {
	Kernel  *Kernel
	Grid    Grid
	Scalars []kernel.Scalar // by Kernel.Params, and of their types
	Lens    []int           // by Kernel.Arrays
}

// Thread names a thread for people: "team 0, thread 1", or "thread 1" where there are no teams.
func (l *Launch) Thread(thread int) string {
	if l.Kernel.Kind != Teams {
		return fmt.Sprint("thread ", thread)
	}
	return fmt.Sprintf("team %d, thread %d", thread/l.Grid.Size, thread%l.Grid.Size)
}

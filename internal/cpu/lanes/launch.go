package lanes

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/intmath"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Launch is some teams of a kernel of For or Teams.
type Launch struct {
	Grid    gokernel.Grid
	Scalars []kernel.Scalar // by Kernel.Params
	Lens    []int           // by Kernel.Arrays
	Parts   []Part          // by rising teams
	// Checked makes the checks, and ends the threads soon after Halt is set.
	Checked bool
	Halt    *atomic.Bool
}

// Part is teams that find each array in one piece of memory.
type Part struct {
	Teams   gokernel.Span
	Windows []Window // by Kernel.Arrays; two may overlap
	Row     int      // as in device.Part
}

// Window is some elements of an array, with exactly their bytes.
type Window struct {
	Elements gokernel.Span
	Data     []byte
}

// Verdict says how a launch has ended.
type Verdict struct {
	Fault  *gokernel.Fault // of the lowest thread that has failed, or nil
	Halted bool            // some thread was cut short
}

// launch is what the cores share.
type launch struct {
	*Launch
	program *Program
	variant *variant
	teamOf  [maxLanes]uint16 // by thread, in a strip

	failed atomic.Int64 // the lowest thread that has
	halted atomic.Bool
	adding sync.Mutex // for sums that no instruction adds to atomically

	mu    sync.Mutex
	fault *gokernel.Fault
}

// Run runs a launch. Its error says that a thread would have reached outside a window.
func (p *Program) Run(given *Launch, parallel cores.Parallel) (Verdict, error) {
	l := &launch{Launch: given, program: p, variant: &p.proven}
	if l.failed.Store(math.MaxInt64); l.Checked {
		l.variant = &p.checked
	}
	for i := range l.Parts {
		if err := l.runPart(&l.Parts[i], parallel); err != nil {
			return Verdict{}, err
		}
	}
	return Verdict{l.fault, l.halted.Load()}, nil
}

const (
	taskCost = 1 << 16 // what is worth a core's while
	// A team of this size has a strip to itself, where its ranks are a ramp and its scratch is read in rows.
	loneTeam     = 128
	stripScratch = 256 << 10
	// A row of so many threads is worth a strip of its own, in which its indices are ramps.
	loneRow = 64
)

// cut returns how many teams share a strip, how many a core takes at a time, and the number of cores.
func (l *launch) cut(teams int) (strip, batch, workers int) {
	p, size, processors := l.program, l.Grid.Size, runtime.GOMAXPROCS(0)
	if strip = p.Width() / size; size >= loneTeam {
		strip = 1
	} else if p.scratch {
		strip = min(strip, stripScratch/max(1, l.Grid.Scratch))
	}
	if p.Loops() { // which may be long, however few the threads
		strip = max(1, min(strip, intmath.CeilDiv(teams, processors)))
		return strip, strip, min(processors, intmath.CeilDiv(teams, strip))
	}
	strip = max(1, min(strip, teams))
	// Long batches keep the cores on different pages, and the prefetchers busy.
	batch = strip * max(1, taskCost/(p.Cost()*strip*size), min(teams/(16*processors*strip), 256))
	return strip, batch, max(1, min(processors, teams/batch))
}

// runPart hands out the teams in rising order, so that the lowest thread that has not ended is always running.
func (l *launch) runPart(part *Part, parallel cores.Parallel) error {
	perStrip, batch, workers := l.cut(part.Teams.Len())
	if l.program.scratch && perStrip > 1 {
		for t := range perStrip * l.Grid.Size {
			l.teamOf[t] = uint16(t / l.Grid.Size)
		}
	}
	var taken atomic.Int64
	work := func(int) error {
		s := l.program.strip(l.variant, perStrip*l.Grid.Size)
		l.equip(s, perStrip)
		finish := l.connect(s, part, workers > 1)
		for more := true; more; {
			first := part.Teams.Start + int(taken.Add(int64(batch))) - batch
			more = first < part.Teams.Stop && l.runTeams(s, gokernel.Span{Start: first, Stop: min(first+batch, part.Teams.Stop)}, perStrip, part.Row)
		}
		finish()
		err := s.err
		s.release()
		return err
	}
	if workers == 1 {
		return work(0)
	}
	return parallel.Try(workers, work)
}

// runTeams reports whether higher teams should run too.
func (l *launch) runTeams(s *strip, teams gokernel.Span, perStrip, row int) bool {
	for first := teams.Start; first < teams.Stop; {
		if l.ends(first * s.team) {
			return false
		}
		count := min(perStrip, teams.Stop-first)
		if row >= loneRow {
			count = min(count, row-first%row)
		}
		clear(s.scratch)
		s.rank(first, count)
		if s.run(first*s.team, count*s.team); s.err != nil {
			l.failed.Store(-1)
			return false
		}
		first += count
	}
	return true
}

// ends reports whether the threads from one on, which have work left, should leave it undone.
func (l *launch) ends(first int) bool {
	if l.failed.Load() < int64(first) {
		return true
	}
	if l.Checked && l.Halt.Load() {
		l.halted.Store(true)
		return true
	}
	return false
}

func (l *launch) report(f gokernel.Fault) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if int64(f.Thread) < l.failed.Load() {
		l.fault = &f
		l.failed.Store(int64(f.Thread))
	}
}

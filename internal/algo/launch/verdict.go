package launch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/kernel"
)

// Only a launch that waits for its verdict can be stopped, so one that does not must be short.
const (
	plainSteps   = 1 << 7  // of a thread that costs no more than an element of a fused expression
	longestSteps = 1 << 22 // of any thread
	longestRun   = 2       // seconds
)

// needsVerdict reports whether some teams of a schedule can fault on a device, or take long.
func (l *launch) needsVerdict(op *engine.Op, s *schedule, on, teams int) bool {
	info, _, _ := op.Device(on)
	threads := teams * l.Grid.Size
	plain := s.steps <= plainSteps && slices.ContainsFunc(l.Lens, func(n int) bool { return threads <= n+gokernel.MaxTeamSize })
	return !s.safe || !plain && (s.steps > longestSteps || s.steps*float64(threads) > longestRun*info.Steps)
}

// An order is a routine for a device to run.
type order struct {
	on      int
	routine device.Threads
	teams   *lattice // the launch's teams, which the routine numbers from 0; nil if it has the launch's numbers
}

// thread returns the launch's number for a thread of the routine.
func (o order) thread(own int) int {
	if o.teams == nil {
		return own
	}
	size := o.routine.Grid.Size
	return o.teams.At(own/size)*size + own%size
}

func (o order) first() int { return o.thread(o.routine.Parts[0].Teams.Start * o.routine.Grid.Size) }

// await runs orders with checks. It returns the fault of the lowest thread that has one.
func (l *launch) await(op *engine.Op, s *engine.Step, orders []order) error {
	slices.SortStableFunc(orders, func(a, b order) int { return cmp.Compare(a.first(), b.first()) })
	verdicts, devices := make([]engine.Place, len(orders)), make([]int, len(orders))
	for i, o := range orders {
		verdicts[i], devices[i] = s.Vector(o.on, kernel.Uint8, device.VerdictBytes), o.on
		o.routine.Verdict = verdicts[i].Access.Buffer
		s.Call(o.on, o.routine)
	}
	stop, cancel := context.WithCancel(l.Context)
	defer cancel()
	defer haltAt(stop, op.Halt(devices))()

	var lowest *gokernel.Fault
	var unfinished error
	for i, o := range orders {
		if lowest != nil && lowest.Thread < o.first() {
			cancel() // the rest may be waiting for ever on what the failed thread was to do
		}
		data := s.ReadOrZeros(verdicts[i], kernel.Uint8)
		if err := s.Flush(); err != nil {
			return err
		}
		switch outcome, fault := device.ReadVerdict(data); {
		case outcome == device.Faulted:
			if fault.Thread = o.thread(fault.Thread); lowest == nil || fault.Thread < lowest.Thread {
				lowest = &fault
			}
		case outcome != device.Finished && stop.Err() == nil:
			unfinished = fmt.Errorf("device %d stopped the kernel before its end, though nothing had interrupted it", o.on)
			cancel()
		}
	}
	if err := cmp.Or(context.Cause(l.Context), unfinished); err != nil || lowest == nil {
		return err
	}
	return l.Explain(*lowest)
}

// haltAt halts devices when a context ends, until the function that it returns is called.
func haltAt(stop context.Context, halt func(on bool)) (resume func()) {
	halted := make(chan struct{})
	spare := context.AfterFunc(stop, func() {
		halt(true)
		close(halted)
	})
	return func() {
		if !spare() {
			<-halted
			halt(false)
		}
	}
}

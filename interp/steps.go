package interp

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
)

// showSteps runs a statement to its end before it shows any step, so it has its whole effect wherever the reader stops.
func (s *Session) showSteps(c command) error {
	if err := c.needsCode(); err != nil {
		return err
	}
	var log stepLog
	walk := display.Walk{Arrays: map[int]string{}}
	s.nameArrays(walk.Arrays)
	watch := stopwatch{start: func() *engine.Meter { return engine.StartWatch(&exchange.Detail{Spill: log.add, Stories: true}) }}
	if err := s.runGo(c.code(), &watch); err != nil {
		return placed{err}
	}
	if log.add(watch.counted.Journal); log.count == 0 {
		s.print(s.style().Wrap("the statement moved nothing, so it has no steps"))
		return nil
	}
	s.nameArrays(walk.Arrays)
	walk.Steps, walk.Devices = log.count, deviceNames()
	for i, transfers := range log.steps {
		if i > 0 && !s.awaitKey("next step") {
			return nil
		}
		s.print(walk.Step(transfers, s.style()))
	}
	if log.count > len(log.steps) {
		s.print(s.style().Wrap(fmt.Sprintf("\nonly the first %d steps are kept; %%traffic adds up all %d", len(log.steps), log.count)))
	}
	return nil
}

// A stepLog is the transfers of a journal's first steps. The host's bookkeeping is no step.
type stepLog struct {
	steps       [][]exchange.Entry
	count, last int // of all steps, and the journal's number of the latest
}

func (l *stepLog) add(part []exchange.Entry) {
	for _, e := range part {
		if e.Activity != exchange.Sends || e.Cargo == exchange.Overhead && min(e.Device, e.To) == device.Host {
			continue
		}
		if e.Step != l.last {
			if l.count, l.last = l.count+1, e.Step; l.count <= exchange.MaxStories {
				l.steps = append(l.steps, nil)
			}
		}
		if l.count <= exchange.MaxStories {
			l.steps[l.count-1] = append(l.steps[l.count-1], e)
		}
	}
}

// nameArrays adds the names of whole arrays, in whose indices stories are told.
func (s *Session) nameArrays(names map[int]string) {
	for _, named := range s.arrays(nil) {
		if base := named.array.Footprint().Base; names[base] == "" && named.array.SameView(named.array.Base()) {
			names[base] = named.variable.Name()
		}
	}
}

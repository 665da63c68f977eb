package interp

import (
	"cmp"
	"fmt"

	"github.com/xrepl-go/xrepl/internal/cost"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/picture"
)

// maxTraced is about how many kernels and transfers a trace keeps. The later ones only count towards its total.
const maxTraced = 1 << 16

func (s *Session) trace(c command) error {
	path, err := c.takeOutput()
	if err != nil {
		return err
	}
	if err := cmp.Or(c.needsCode(), c.misplacedOutput()); err != nil {
		return err
	}
	machine := engine.Topology()
	timeline, clock := picture.Timeline{Name: c.caption(), Topology: machine.Name}, cost.NewClock(machine)
	keep := func(part []exchange.Entry) {
		if len(timeline.Journal) < maxTraced {
			timeline.Journal, timeline.Spans = append(timeline.Journal, part...), clock.Trace(timeline.Spans, part)
		} else {
			clock.Run(part)
			timeline.Later += len(part)
		}
	}
	watch := stopwatch{start: func() *engine.Meter { return engine.StartWatch(&exchange.Detail{Spill: keep}) }}
	if err := s.runGo(c.code(), &watch); err != nil {
		return placed{err}
	}
	keep(watch.counted.Journal)
	timeline.Total, timeline.Devices = duration(clock.Total()), deviceNames()
	s.showTimeline(timeline)
	if path == "" {
		return nil
	}
	if err := writeFile(path, timeline.Chrome()); err != nil {
		return fmt.Errorf("the statement has run, but %w", err)
	}
	s.print("saved the trace in " + path + ", for ui.perfetto.dev")
	return nil
}

func (s *Session) showTimeline(timeline picture.Timeline) {
	if len(timeline.Journal) == 0 {
		s.print(s.style().Wrap("the statement gave the devices no work, so its timeline is empty"))
		return
	}
	shown := Rich{Text: timeline.Text(s.style())}
	if s.options.Show != nil {
		image := timeline.Image()
		shown.SVG, shown.PNG = image.SVG(), image.PNG()
	}
	s.show(shown)
}

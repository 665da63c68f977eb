package interp

import (
	"runtime"
	"slices"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/xarray"
)

// traffic is what a session has moved.
type traffic struct {
	total *engine.Meter
	last  exchange.Stats
}

func (s *Session) startTraffic() {
	s.moved.total = engine.StartMeter()
	runtime.AddCleanup(s, func(m *engine.Meter) { m.Stop() }, s.moved.total)
}

// metered runs code, and keeps its traffic as the last cell's.
func (s *Session) metered(run func() error) error {
	meter := engine.StartMeter()
	defer func() { s.moved.last = meter.Stop() }()
	return run()
}

// runsCode tells the magics that count as the last cell from those that only look.
func (c command) runsCode() bool {
	return slices.Contains([]string{"%time", "%timeit", "%trace", "%steps", "%run", "%load", "%edit"}, c.name)
}

func (s *Session) showTraffic(command) error {
	return xarray.Try(func() {
		names := deviceNames()
		show := func(title string, stats exchange.Stats) {
			stats.Flows = engine.WithRoutes(stats.Flows)
			s.print(display.Ledger(title, stats, names, s.style()))
		}
		show("last cell", s.moved.last)
		show("in total", s.moved.total.Read())
	})
}

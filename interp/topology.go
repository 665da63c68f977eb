package interp

import (
	"strings"

	"github.com/xrepl-go/xrepl/internal/display"
	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/shell"
	"github.com/xrepl-go/xrepl/internal/topology"
	"github.com/xrepl-go/xrepl/xarray"
)

// topology draws the modelled machine, after choosing the one that is named. With -p it only prints a file.
func (s *Session) topology(c command) error {
	spec, prints := strings.CutPrefix(c.text+" ", "-p ")
	var names []string
	err := xarray.Try(func() {
		for _, d := range xarray.Devices() {
			names = append(names, d.Name)
		}
	})
	t := engine.Topology()
	if spec = shell.File(strings.TrimSpace(spec)); err == nil && spec != "" {
		if t, err = topology.Load(spec); err == nil && !prints {
			err = engine.SetTopology(t)
		}
	}
	switch {
	case err != nil:
		return err
	case prints:
		s.print(t.Source)
	default:
		s.print(display.Topology(t, names, s.style()))
	}
	return nil
}

package bench

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/device"
	"github.com/xrepl-go/xrepl/internal/engine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// Options say what to time, and where.
type Options struct {
	Binary  string   // of xrepl, whose start is timed
	Devices string   // as --devices has it
	Memory  int64    // each device's limit, or 0
	Log2    int      // of the values in a large array; 0 gives the peers' size
	Rows    []string // the names of those to time, or none for all
}

// CheckRows refuses a name that is no row's. Letter case and spaces do not matter.
func CheckRows(names []string) error {
	var known []string
	for _, r := range newScale(false, 0).rows() {
		known = append(known, r.name)
	}
	known = append(known, startRow)
	for _, name := range names {
		if !among(known, name) {
			return fmt.Errorf("bench has no row %q; it has %q", name, known)
		}
	}
	return nil
}

func among(names []string, name string) bool {
	bare := func(s string) string { return strings.ReplaceAll(s, " ", "") }
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(bare(other), bare(name)) })
}

func (o Options) wants(name string) bool { return len(o.Rows) == 0 || among(o.Rows, name) }

// Run opens the devices, and prints each row as it is timed. A row that fails does not stop the others.
func Run(out io.Writer, o Options) error {
	// The start is timed first: once this process has the GPU open, others start sooner.
	start, startErr := o.timeStart()
	if err := engine.Configure(o.Devices, o.Memory); err != nil {
		return err
	}
	var first device.Info
	if err := engine.Do("bench", func(op *engine.Op) (err error) { first, _, err = op.Device(0); return err }); err != nil {
		return err
	}
	if first.Dry {
		return errors.New("dry devices do no work that could be timed; choose cpu or gpu, or see modelled times with %explain")
	}
	s := newScale(strings.HasPrefix(first.Name, "gpu"), o.Log2)
	t := table{out: out}
	t.head(engine.Choice(), first.Model, s)

	failures := []error{startErr}
	for _, r := range s.rows() {
		switch {
		case r.name != copyRow && !o.wants(r.name): // the copy is the yardstick of the others
		case !r.several || xp.NumDevices() > 1:
			failures = append(failures, t.measure(r, s))
		case len(o.Rows) > 0:
			failures = append(failures, fmt.Errorf("%s needs several devices", r.name))
		}
	}
	if start > 0 {
		t.line(row{name: startRow}, start)
	}
	return errors.Join(failures...)
}

package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/xrepl-go/xrepl/internal/engine"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// batches is how many timings a figure is the median of.
const batches = 5

// settling is a pause before each row on a GPU, which stays busy for a while after memory has been given back to it.
// The peers' scripts give none back between their rows.
const settling = 200 * time.Millisecond

// firstResult is the cell whose run, from the start of the process to its end, is the last row.
const firstResult = "xp.Arange(20).Mul(2).Sum().Int()"

// Options say what to time, and where.
type Options struct {
	Binary  string // of xrepl, whose start is timed
	Devices string // as --devices has it
	Memory  int64  // each device's limit, or 0
	Log2    int    // of the values in a large array; 0 gives the peers' size
	Rows    []string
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
	// A process that has the GPU open would spare the timed ones some of their start.
	start, startErr := o.timeStart()
	if err := engine.Configure(o.Devices, o.Memory); err != nil {
		return err
	}
	first := xp.Devices()[0]
	if strings.HasPrefix(first.Name, "dry") {
		return errors.New("dry devices do no work that could be timed; choose cpu or gpu, or see modelled times with %explain")
	}
	s := newScale(strings.HasPrefix(first.Name, "gpu"), o.Log2)
	t := table{out: out}
	t.head(engine.Choice(), first.Model, s)

	failures := []error{startErr}
	for _, r := range s.rows() {
		switch {
		case r.name != copyRow && !o.wants(r.name):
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

func (t *table) measure(r row, s scale) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *xp.Error:
			err = fmt.Errorf("%s: %w; --log2 makes the arrays smaller", r.name, failure)
		default:
			panic(failure)
		}
	}()
	xp.Collect()
	if xp.Sync(); s.gpu {
		time.Sleep(settling)
	}
	once := r.prepare()
	work := func(calls int) {
		for range calls {
			once().Eval()
		}
		xp.Sync()
	}
	work(1)
	t.line(r, median(func() { work(r.batch) })/time.Duration(r.batch))
	return nil
}

func (o Options) timeStart() (time.Duration, error) {
	if !o.wants(startRow) {
		return 0, nil
	}
	var failure error
	start := func() {
		if output, err := exec.Command(o.Binary, "--devices", o.Devices, "-e", firstResult).CombinedOutput(); err != nil {
			failure = fmt.Errorf("%s: %s", startRow, cmp.Or(strings.TrimSpace(string(output)), err.Error()))
		}
	}
	if start(); failure != nil {
		return 0, failure
	}
	taken := median(start)
	return taken, failure
}

func median(f func()) time.Duration {
	var times [batches]time.Duration
	for i := range times {
		start := time.Now()
		f()
		times[i] = time.Since(start)
	}
	slices.Sort(times[:])
	return times[batches/2]
}

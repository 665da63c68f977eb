package bench

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// batches is how many timings a figure is the median of.
const batches = 5

// settling is a pause before each row on a GPU, which stays busy for a while after memory has been given back to it.
// The peers' scripts give none back between their rows.
const settling = 200 * time.Millisecond

// firstResult is the cell whose run, from the start of the process to its end, is the last row.
const firstResult = "xp.Arange(20).Mul(2).Sum().Int()"

// measure times a row, and prints its line.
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

// timeStart times firstResult in new processes. It returns 0 if that row is not wanted.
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

package launch

import (
	"fmt"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// footprint is the elements of a bundle that some teams can touch.
type footprint[S set[S]] struct {
	reads, writes, adds S
	irregular           *gokernel.Element // an access whose index is not affine, or nil
}

func (f footprint[S]) changed() S { return union(f.writes, f.adds) }

func (f footprint[S]) all() S { return union(f.reads, f.writes, f.adds) }

// window is the elements of a bundle that some teams can touch.
type window struct {
	reads     []plan.Region
	filled    []plan.Region // start with the array's values
	delivered []plan.Region // go back to it
	sums      []plan.Region // start from zero, and are added to it

	hull   span    // what a buffer for teams in a run has room for
	packed *packed // the same for teams in lattices
}

func windowOf[S set[S]](f footprint[S], t traffic, regions func(S) []plan.Region) window {
	if t.summed {
		return window{reads: regions(f.reads), filled: regions(union(f.reads, f.writes)), delivered: regions(f.writes), sums: regions(f.adds)}
	}
	return window{reads: regions(f.reads), filled: regions(f.all()), delivered: regions(f.changed())}
}

// traffic says how the changes to a bundle come together.
type traffic struct {
	changed []plan.Region
	// contended says that several devices may write one element. Each then sends all that it may have written,
	// and the home takes what differs from the old values.
	contended bool
	// summed says that several devices may add to one element, and that none reads or writes those. Each then adds to zeros.
	summed bool
	why    string // for the ledger: why more than halos may move
}

// trafficOf compares the devices' footprints in one bundle. They are tangled if several devices change the same elements, and some
// atomic add may meet a plain read or write. Adding up the devices' own sums would then be wrong, so one device must run all teams.
func trafficOf[S set[S]](footprints []footprint[S]) (t traffic, tangled bool) {
	var plain, writes, adds, changed []S
	for _, f := range footprints {
		plain, writes, adds, changed = append(plain, f.reads, f.writes), append(writes, f.writes), append(adds, f.adds), append(changed, f.changed())
		if e := f.irregular; e != nil {
			t.why = fmt.Sprintf("the index of %s at %s is not affine", e.Slice, gokernel.Where(e.Pos))
		}
	}
	if !overlap(changed...) {
		return t, false
	}
	t.contended, t.summed = overlap(writes...), union(adds...).size() > 0
	return t, overlap(union(adds...), union(plain...))
}

package launch

import (
	"cmp"

	"github.com/xrepl-go/xrepl/internal/gokernel"
	"github.com/xrepl-go/xrepl/internal/gokernel/prove"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// examine proves the footprints of a deal, and reports whether the deal can be run.
func (d *dealer) examine(dealt *deal) bool {
	dealt.footprints = make([][]footprint[boxes], len(d.layouts))
	for _, load := range dealt.workloads {
		own := make([]footprint[boxes], len(d.layouts))
		for _, teams := range load.lattices {
			report, sweeps := prove.Sweeps(d.launch, teams)
			dealt.safe, dealt.steps = dealt.safe && report.Safe, max(dealt.steps, report.Steps)
			for _, s := range sweeps {
				f := &own[d.members[s.Array].Buffer]
				used := [...]*boxes{prove.Reads: &f.reads, prove.Writes: &f.writes, prove.Adds: &f.adds}[s.Use]
				if *used, f.irregular = union(*used, d.elements(s)), cmp.Or(f.irregular, s.Irregular); len(*used) > maxFootprint {
					return false
				}
			}
		}
		for i, f := range own {
			dealt.footprints[i] = append(dealt.footprints[i], f)
		}
	}
	for _, footprints := range dealt.footprints {
		t, tangled := trafficOf(footprints)
		dealt.bundles = append(dealt.bundles, t)
		if tangled {
			return false
		}
	}
	digits := 0
	for _, m := range d.members {
		digits += len(d.foldings[m.Buffer].steps)
	}
	// A device does not learn of another's fault, so a higher thread that never ends would keep it from being reported.
	ends := dealt.safe || dealt.steps <= longestSteps
	return ends && gokernel.PackingScalars(dealt.depth, len(d.members), digits) <= gokernel.MaxPacking
}

// maxFootprint bounds the boxes of a footprint, whose unions take quadratic time.
const maxFootprint = 128

// elements returns boxes that hold all that an access touches. Each of its lattices does, so their intersection does,
// and a lattice that cannot be cut into boxes may be left out.
func (d *dealer) elements(s prove.Sweep) (common boxes) {
	m := d.members[s.Array]
	for i, l := range s.Lattices {
		l.Origin += m.Offset
		if own, ok := d.foldings[m.Buffer].boxes(l); i == 0 {
			common = own
		} else if ok {
			common = common.meet(own)
		}
	}
	return common
}

// cost returns the bytes of a bundle that a deal moves, if its elements lie only at their homes.
func (d *dealer) cost(dealt *deal, bundle int) (bytes int) {
	for n, f := range dealt.footprints[bundle] {
		bytes += d.costOf(bundle, dealt.workloads[n].device, f)
	}
	return bytes
}

// costOfRuns is cost, over all bundles, for teams that are assigned in runs.
func (d *dealer) costOfRuns(assignments []assignment) (bytes int) {
	for bundle, folding := range d.foldings {
		fold := func(s spans) (all boxes) {
			for _, part := range s {
				own, _ := folding.boxes(part.Lattice())
				all = append(all, own...)
			}
			return all
		}
		for _, s := range assignments {
			f := d.prove(s.teams).bundles[bundle]
			bytes += d.costOf(bundle, s.device, footprint[boxes]{reads: fold(f.reads), writes: fold(f.writes), adds: fold(f.adds)})
		}
	}
	return bytes
}

// costOf returns the bytes that a device fetches for its footprint, and that its changes take to other devices' blocks.
func (d *dealer) costOf(bundle, on int, f footprint[boxes]) int {
	all, changed := f.all(), f.changed()
	elements := all.size() - all.meet(d.held[bundle][on]).size()
	for other, held := range d.held[bundle] {
		if other != on {
			elements += changed.meet(held).size()
		}
	}
	return elements * d.layouts[bundle].bytes
}

// complete gives a deal its windows.
func (d *dealer) complete(dealt *deal) *schedule {
	s := dealt.schedule
	for i, folding := range d.foldings {
		var changed boxes
		for n, f := range dealt.footprints[i] {
			var used boxes // as the window has them, so that the packing breaks none
			w := windowOf(f, s.bundles[i], func(b boxes) []plan.Region {
				used = append(used, b...)
				return folding.regions(b)
			})
			w.packed, w.hull.Stop = folding.pack(used)
			s.workloads[n].windows, changed = append(s.workloads[n].windows, []window{w}), union(changed, f.changed())
		}
		s.bundles[i].changed = folding.regions(changed)
	}
	return &s
}

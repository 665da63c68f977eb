package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Locate says where a region of a computed array lies, as disjoint places in the array's own indices.
// They lie on the given device wherever it has a valid copy.
func Locate(a *Array, region plan.Region, near int) []Place {
	in := input{Read(a), a.view}
	return in.narrow(in.find(region, near), region)
}

// find returns places, in the source's indices, that hold what a region of the kernel reads.
func (in input) find(region plan.Region, near int) []Place {
	var found []Place
	image := in.view.Image(region)
	rest := plan.SetOf(image)
	if saved := in.savedNear(image); saved != nil {
		var old []plan.Source
		old, rest = plan.Cover(rest, near, saved)
		for _, source := range old {
			found = append(found, saved[source.Holding].place.Part(source.Region))
		}
	}
	if st := in.source; st.loss != nil && slices.ContainsFunc(rest, func(r plan.Region) bool { return len(st.missing(r)) > 0 }) {
		panic("engine: an operation reads an array without Eval or Ready: " + st.loss.Error())
	}
	current := in.source.dir.Sources(rest, near)
	found = slices.Grow(found, len(current))
	for _, source := range current {
		place := in.source.place(source.Holding)
		found = append(found, Place{source.Region, place.at(source.Region, process.scratch.ints.take(len(image)))})
	}
	return found
}

// narrow returns the places in the kernel's indices, within a region.
func (in input) narrow(places []Place, region plan.Region) []Place {
	narrowed := places[:0]
	for _, p := range places {
		if box, ok := in.view.Preimage(p.Extent, region); ok {
			narrowed = append(narrowed, p.seen(in.view, box))
		}
	}
	return narrowed
}

// held returns where an input lies for a target, if the target's device has all of it in one buffer.
// block is the one that is likely to be that buffer.
func (in input) held(target *Place, block int) (Place, bool) {
	here := target.Access.Device
	if in.source == nil {
		p := in.place.seen(in.view, target.Extent)
		p.Access.Device = here // a position lies nowhere
		return p, true
	}
	if in.old != nil {
		return Place{}, false
	}
	entry, ok := in.source.dir.Holder(here, in.view.ImageIn(make(plan.Region, 0, plan.UsualAxes), target.Extent), block)
	if !ok {
		return Place{}, false
	}
	return in.source.place(entry).seen(in.view, target.Extent), true
}

// fetch brings each target's device what it lacks of the inputs, and returns where each input then
// lies, by target and by input.
func (s *Step) fetch(j Job, inputs []input) [][][]Place {
	located, complete := process.scratch.located.take(len(j.Targets)), true
	for t := range j.Targets {
		if j.Targets[t].Extent.Empty() {
			continue
		}
		located[t] = process.scratch.placeLists.take(len(inputs))
		for i, in := range inputs {
			p, ok := in.held(&j.Targets[t], t)
			if complete = complete && ok; ok {
				located[t][i] = process.scratch.places.of(p)
			}
		}
	}
	if !complete {
		s.fetchRest(j, inputs, located)
	}
	return located
}

// fetchRest fills in what located lacks.
func (s *Step) fetchRest(j Job, inputs []input, located [][][]Place) {
	if j.keep {
		s.share(j, inputs)
	}
	var moves [kernel.NumDTypes][]exchange.Piece
	var stories [kernel.NumDTypes]*exchange.Story
	for t, target := range j.Targets {
		here := target.Access.Device
		for i, known := range located[t] {
			if known != nil {
				continue
			}
			in := inputs[i]
			places := in.find(target.Extent, here)
			for n, p := range places {
				if p.Access.Device != here {
					places[n] = s.Temporary(here, in.dtype.Size(), p.Extent)
					piece := Piece(places[n], p)
					if moves[in.dtype] = append(moves[in.dtype], piece); len(moves[in.dtype]) == 1 {
						stories[in.dtype] = s.storyOf(j, inputs)
					}
					if story := stories[in.dtype]; story != nil {
						tell(story, in.source.chunk(p.Extent), piece, j.folds)
					}
				}
			}
			located[t][i] = in.narrow(places, target.Extent)
		}
	}
	for t, pieces := range moves {
		s.Move(pieces, kernel.DType(t), j.Why.Telling(stories[t]))
	}
}

// share gives the targets' devices Shared copies of the current elements that they lack.
func (s *Step) share(j Job, inputs []input) {
	for i, in := range inputs {
		st := in.source
		if st == nil || slices.ContainsFunc(inputs[:i], func(earlier input) bool { return earlier.source == st }) {
			continue
		}
		var unmet []coherence.Need
		needed, lacking := 0, 0
		for _, need := range j.needs(st, inputs) {
			needed += need.Region.Size()
			if missing := need.Region.Size() - st.dir.Held(need); missing > 0 {
				unmet, lacking = append(unmet, need), lacking+missing
			}
		}
		switch {
		case lacking == 0:
		case 2*lacking < needed:
			s.copy(st, unmet, "halo of "+j.Why.Reason)
		default:
			s.copy(st, unmet, "operand of "+j.Why.Reason)
		}
	}
}

// needs lists what the job reads of a storage's current elements, and where.
func (j Job) needs(st *storage, inputs []input) (needs []coherence.Need) {
	for _, target := range j.Targets {
		for _, in := range inputs {
			if in.source != st || target.Extent.Empty() {
				continue
			}
			for _, region := range in.unsaved(in.view.Image(target.Extent)) {
				needs = append(needs, coherence.Need{Device: target.Access.Device, Region: region})
			}
		}
	}
	return needs
}

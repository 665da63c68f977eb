package engine

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// amend returns a storage's directory, whose changes are undone if the step fails.
func (s *Step) amend(st *storage) *directory {
	if st.touch(); s.trials == nil {
		s.trials = map[*storage]trial{}
	}
	if _, open := s.trials[st]; !open {
		s.trials[st] = st.dir.Try()
	}
	st.noteCopies()
	return st.dir
}

// noteCopies lists a storage among those in which a full device looks for buffers to drop.
func (st *storage) noteCopies() {
	if !st.listed {
		st.listed = true
		process.copied.add(st, func(*storage) bool { return true })
	}
}

// copy enters copies in a storage's directory, and adds the transfers that fill them.
func (s *Step) copy(st *storage, needs []coherence.Need, reason string) {
	s.transfer(st, s.amend(st).Fetch(needs), reason)
}

// refresh makes needs valid in every buffer of their devices that has room for them.
func (s *Step) refresh(st *storage, needs []coherence.Need, reason string) {
	if !slices.ContainsFunc(needs, st.dir.Stale) {
		return
	}
	s.copy(st, needs, reason)
	s.transfer(st, st.dir.Even(needs), reason)
}

func (s *Step) transfer(st *storage, transfers []coherence.Transfer, reason string) {
	pieces := make([]exchange.Piece, len(transfers))
	for i, t := range transfers {
		s.allocate(st, t.To)
		s.Writes(st.dir.Entries[t.To].Buffer, process.scratch.regions.of(t.Region))
		pieces[i] = Piece(st.place(t.To), st.place(t.From).Part(t.Region))
	}
	story := s.Story()
	if story != nil {
		st.tellCopies(story, transfers, pieces)
	}
	s.Move(pieces, st.DType, exchange.Purpose{Reason: reason, Story: story})
}

// allocate gives an entry a buffer, unless it has one.
func (s *Step) allocate(st *storage, entry int) {
	if e := st.dir.Entries[entry]; e.Buffer == nil {
		s.amend(st).SetBuffer(entry, s.leaseFor(st, e.Device, e.Region))
	}
}

// tidy keeps a directory short. Where its copies hold the only valid elements, those go home first.
func (op *Op) tidy(st *storage) {
	op.release(st.dir.Trim()...)
	if needs := st.dir.Crowded(); needs != nil && !op.tidying && st.loss == nil {
		op.tidying = true
		defer func() { op.tidying = false }()
		s := op.newStep()
		_ = s.attempt(false, func(s *Step) error { // without room at home the copies stay, and nothing is lost
			s.refresh(st, needs, "too many scattered copies")
			return nil
		})
		s.end()
	}
}

// Lacks counts the elements of a region of a computed array that a device has no valid copy of.
func Lacks(a *Array, on int, region plan.Region) int {
	return region.Size() - a.base.dir.Held(coherence.Need{Device: on, Region: a.view.Image(region)})
}

// Share makes regions of a computed array valid on devices, in all their buffers that have room for them.
func (s *Step) Share(a *Array, regions plan.Placement, reason string) {
	needs := make([]coherence.Need, len(regions))
	for i, r := range regions {
		needs[i] = coherence.Need{Device: r.Device, Region: a.view.Image(r.Region)}
	}
	s.refresh(a.base.storage, needs, reason)
}

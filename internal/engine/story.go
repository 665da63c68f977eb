package engine

import (
	"math/big"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// Carry is Piece for elements of an array, in its indices. It adds them to a story, unless that is nil.
func Carry(story *exchange.Story, a *Array, dst, src Place) exchange.Piece {
	piece := Piece(dst, src)
	if story != nil {
		tell(story, a.chunk(src.Extent), piece, nil)
	}
	return piece
}

// StoryFrom is Story for a step that copies from a computed array, which it does not write.
func (s *Step) StoryFrom(a *Array) *exchange.Story {
	story := s.Story()
	if story == nil {
		return nil
	}
	for i, e := range a.base.dir.Entries {
		for _, valid := range e.Valid {
			if region, ok := a.view.Preimage(valid, a.view.Whole()); ok {
				c := a.chunk(region)
				story.Before = exchange.Hold(story.Before, e.Device, e.Device, exchange.Held{Chunk: c})
				story.Locate(c, a.base.place(i).seen(a.view, region).Access)
			}
		}
	}
	return story
}

func (a *Array) chunk(region plan.Region) *exchange.Chunk {
	if a.view.IsIdentity(a.base.Shape) {
		return a.base.chunk(region)
	}
	return &exchange.Chunk{Shape: a.Shape(), DType: a.DType(), Region: region}
}

func (st *storage) chunk(region plan.Region) *exchange.Chunk {
	c := &exchange.Chunk{Array: st.serial, Shape: st.Shape, DType: st.DType, Region: region}
	if st.part != 0 {
		c.Array, c.Ranks = st.whole, new(big.Int).SetBit(new(big.Int), st.part-1, 1)
	}
	return c
}

// tell adds a piece to a story. Its receiver keeps it, unless it is a contribution that is being folded.
func tell(story *exchange.Story, c *exchange.Chunk, p exchange.Piece, folded *partial) {
	parcel := exchange.Parcel{From: p.From.Device, To: p.To.Device, Chunk: c}
	if folded != nil {
		parcel.Combined = folded.how.String()
	} else {
		story.After = exchange.Hold(story.After, p.To.Device, p.To.Device, exchange.Held{Chunk: c, New: p.From.Device != p.To.Device})
	}
	story.Send(parcel)
	story.Locate(c, p.To)
}

// tellCopies tells of the pieces that carry some transfers out, after all else that the devices hold of the storage.
func (st *storage) tellCopies(story *exchange.Story, transfers []coherence.Transfer, pieces []exchange.Piece) {
	fresh := map[int][]plan.Region{}
	for _, t := range transfers {
		fresh[t.To] = append(fresh[t.To], t.Region)
	}
	for i, e := range st.dir.Entries {
		for _, region := range e.Valid.Without(fresh[i]...) {
			story.After = exchange.Hold(story.After, e.Device, e.Device, exchange.Held{Chunk: st.chunk(region)})
		}
	}
	for i, t := range transfers {
		tell(story, st.chunk(t.Region), pieces[i], nil)
	}
}

// storyOf is Story for what a job fetches. If that folds contributions alone, it says what the targets then hold.
func (s *Step) storyOf(j Job, inputs []input) *exchange.Story {
	story := s.Story()
	if story == nil || j.folds == nil {
		return story
	}
	ranks := new(big.Int)
	for _, in := range inputs {
		if story.Ranks = len(j.folds.parts); in.source == nil {
			return story
		}
		ranks.SetBit(ranks, in.source.part-1, 1)
	}
	for _, target := range j.Targets {
		c, on := inputs[0].source.chunk(inputs[0].view.Image(target.Extent)), target.Access.Device
		c.Ranks = ranks
		story.After = exchange.Hold(story.After, on, on, exchange.Held{Chunk: c, New: true})
	}
	return story
}

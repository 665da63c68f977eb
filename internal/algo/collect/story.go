package collect

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A teller follows the moves that an executor adds, and records for each step who holds what and who sends what, for the
// prompt to show. A nil teller records nothing. A move reads a part of an input, or else exactly a slot that an earlier one has written.
type teller struct {
	*executor
	slots    map[slotKey]*content
	contents []*content // those that matter still
	ranks    int
	story    *exchange.Story // of the step that has begun
}

type slotKey struct {
	buffer int
	region string
}

// content is what a slot holds.
type content struct {
	*exchange.Chunk
	buffer            int
	written, lastRead int // steps; an input's was written in -1
}

func (x *executor) teller() *teller {
	if x.step.Story() == nil {
		return nil
	}
	t := &teller{executor: x, slots: map[slotKey]*content{}}
	for _, b := range x.Buffers {
		t.ranks = max(t.ranks, b.Rank+1)
	}
	for step, moves := range x.Steps {
		for _, m := range moves {
			for _, from := range m.From {
				t.in(from).lastRead = step
			}
		}
	}
	return t
}

// in returns what a slot holds now.
func (t *teller) in(s Slot) *content {
	key := slotKey{s.Buffer, s.Region.Key()}
	if t.slots[key] == nil {
		c := &content{buffer: s.Buffer, written: -1}
		t.slots[key] = c
		if s.Buffer < t.Inputs {
			b := t.Buffers[s.Buffer]
			c.Chunk = &exchange.Chunk{Shape: b.Region.Bounds(), DType: t.dtype, Region: s.Region, Ranks: new(big.Int).SetBit(new(big.Int), b.Rank, 1)}
			t.contents = append(t.contents, c)
		}
	}
	return t.slots[key]
}

// begin returns the story of a step, which end completes once its moves have been added.
func (t *teller) begin(step int) *exchange.Story {
	if t == nil || step >= exchange.MaxStories {
		return nil
	}
	t.story = &exchange.Story{Ranks: t.ranks}
	if step == 0 {
		t.story.Before = t.holders(step)
		for _, c := range t.contents {
			t.story.Locate(c.Chunk, t.at(Slot{c.buffer, c.Region}).Access)
		}
		t.step.Read(t.story)
	}
	return t.story
}

func (t *teller) end(step int) {
	if t == nil || step >= exchange.MaxStories {
		return
	}
	for _, m := range t.Steps[step] {
		result, combined := *t.in(m.From[0]).Chunk, ""
		result.Ranks, result.Values = new(big.Int), nil
		if len(m.From) > 1 {
			combined = t.how.String()
		}
		for _, from := range m.From {
			sent := t.in(from).Chunk
			result.Ranks.Or(result.Ranks, sent.Ranks)
			t.story.Send(exchange.Parcel{From: t.Buffers[from.Buffer].Device, To: t.Buffers[m.To.Buffer].Device, Chunk: sent, Combined: combined})
		}
		to := t.in(m.To)
		if to.Chunk == nil {
			t.contents = append(t.contents, to)
		}
		to.Chunk, to.written = &result, step
		t.story.Locate(&result, t.at(m.To).Access)
	}
	t.step.Read(t.story)
	t.contents = slices.DeleteFunc(t.contents, func(c *content) bool {
		output := c.buffer >= t.Inputs && c.buffer < t.Inputs+t.Outputs
		return !output && c.lastRead <= step
	})
	t.story.After = t.holders(step)
}

// holders lists what each rank holds after a step.
func (t *teller) holders(step int) (holders []exchange.Holder) {
	slices.SortStableFunc(t.contents, func(a, b *content) int {
		byRank := cmp.Compare(a.Ranks.BitLen(), b.Ranks.BitLen())
		byIndex := slices.CompareFunc(a.Region, b.Region, func(r, s plan.Range) int { return cmp.Compare(r.Start, s.Start) })
		if t.Kind.combines() {
			return byIndex
		}
		return cmp.Or(byRank, byIndex)
	})
	for _, c := range t.contents {
		b := t.Buffers[c.buffer]
		holders = exchange.Hold(holders, b.Device, b.Rank, exchange.Held{Chunk: c.Chunk, New: c.written == step})
	}
	return holders
}

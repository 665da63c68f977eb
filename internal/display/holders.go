package display

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

const (
	maxHolders = 8
	maxSpelled = 3 // ranks in a row that are each named
)

// holders says what each device holds at a time: as a grid if the ranks share their indices and that fits, or else as lists.
func (w *Walk) holders(when string, holders []exchange.Holder) []line {
	if len(holders) == 0 {
		return nil
	}
	shown := holders[:min(len(holders), maxHolders)]
	lines := w.grid(when, shown)
	if lines == nil {
		lines = w.lists(when, shown)
	}
	return append(lines, more(len(holders)-len(shown), "that hold parts")...)
}

func (w *Walk) holder(h exchange.Holder) span {
	label := w.device(h.Device)
	if h.Rank != h.Device {
		label.text += fmt.Sprintf(" rank %d", h.Rank)
	}
	return label
}

// grid has a row for each holder and a column for each region. It is nil where that cannot show the holdings, or does not fit.
func (w *Walk) grid(when string, holders []exchange.Holder) []line {
	var chunks []*exchange.Chunk // one of each column
	for _, h := range holders {
		for _, held := range h.Held {
			if held.Ranks == nil || h.More > 0 {
				return nil
			}
			if at, found := slices.BinarySearchFunc(chunks, held.Chunk, byIndex); !found {
				chunks = slices.Insert(chunks, at, held.Chunk)
			}
		}
	}
	rows := []row{heading(when)}
	for _, c := range chunks {
		rows[0] = append(rows[0], span{" " + w.Arrays[c.Array] + index(c), faint})
	}
	for _, h := range holders {
		r := append(row{w.holder(h)}, make(row, len(chunks))...)
		for _, held := range h.Held {
			at, _ := slices.BinarySearchFunc(chunks, held.Chunk, byIndex)
			if r[1+at].text != "" {
				return nil
			}
			r[1+at] = marked(held, strings.TrimSpace(w.origin(held.Chunk)+" "+w.values(held.Chunk, math.MaxInt)))
		}
		rows = append(rows, r)
	}
	if !w.fitsTable(rows) {
		return nil
	}
	return tabulate(rows)
}

func (w *Walk) lists(when string, holders []exchange.Holder) []line {
	left := 0
	for _, h := range holders {
		left = max(left, len(indent)+len(w.holder(h).text))
	}
	lines := []line{{{indent + when, faint}}}
	for _, h := range holders {
		var items []span
		if h.Held[0].Ranks == nil { // ranks' contributions already have the order of their result
			slices.SortStableFunc(h.Held, func(a, b exchange.Held) int { return cmp.Or(a.Array-b.Array, byIndex(a.Chunk, b.Chunk)) })
		}
		for _, held := range h.Held {
			text := w.name(held.Chunk)
			if values := w.values(held.Chunk, w.roomAfter(left+len(gutter+" "+text+" = "))); values != "" {
				text += " = " + values
			}
			items = append(items, marked(held, text))
		}
		if h.More > 0 {
			items = append(items, span{fmt.Sprintf(" %s %d more", ellipsis, h.More), faint})
		}
		l := line{plain(indent), w.holder(h)}
		for i, item := range items {
			if i > 0 && !w.fits(append(l, plain(gutter), item).width()) {
				lines, l = append(lines, l), nil
			}
			l = append(l, plain(strings.Repeat(" ", max(left-l.width(), 0))+gutter), item)
		}
		lines = append(lines, l)
	}
	return lines
}

func marked(held exchange.Held, text string) span {
	if held.New {
		return span{"*" + text, strong}
	}
	return plain(" " + text)
}

func byIndex(a, b *exchange.Chunk) int {
	return slices.CompareFunc(a.Region, b.Region, func(r, s plan.Range) int { return cmp.Or(r.Start-s.Start, r.Step-s.Step, r.Count-s.Count) })
}

func index(c *exchange.Chunk) string {
	if len(c.Region) == 0 {
		return ""
	}
	return "[" + c.Region.Index(c.Shape) + "]"
}

// name returns "a[4:5]", "r0[4:5]", "(r0+r1)[4:5]", "r0 of a[4:5]", or how many elements a chunk has whose indices are not known.
func (w *Walk) name(c *exchange.Chunk) string {
	switch origin, array := w.origin(c), w.Arrays[c.Array]; {
	case c.Unplaced:
		return fmt.Sprint(c.Region.Size())
	case origin == "":
		return cmp.Or(array+index(c), "the value")
	case array != "":
		return origin + " of " + array + index(c)
	case strings.ContainsAny(origin, "+."):
		return "(" + origin + ")" + index(c)
	default:
		return origin + index(c)
	}
}

// origin names the ranks whose contributions a chunk has: "r0+r1", "r0..r5+r7", or "all".
func (w *Walk) origin(c *exchange.Chunk) string {
	var terms []string
	for first := 0; c.Ranks != nil && first < c.Ranks.BitLen(); first++ {
		next := first
		for c.Ranks.Bit(next) == 1 {
			next++
		}
		switch run := next - first; {
		case run == w.ranks && run > 1:
			return "all"
		case run > maxSpelled:
			terms, first = append(terms, fmt.Sprintf("r%d..r%d", first, next-1)), next
		case run > 0:
			terms = append(terms, fmt.Sprint("r", first))
		}
	}
	return strings.Join(terms, "+")
}

func (w *Walk) values(c *exchange.Chunk, room int) string {
	var sample snapshot.Sample
	for i := range len(c.Values) / c.DType.Size() {
		sample.Head = append(sample.Head, kernel.ScalarAt(c.Values, c.DType, i))
	}
	return sampleText(sample, len(c.Region) == 0, room, w.Style)
}

package display

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xrepl-go/xrepl/internal/exchange"
)

// walkWidth is where lists break, if the width has no limit.
const walkWidth = 100

// Walk tells the steps of some work, one after the other.
type Walk struct {
	Style
	Steps   int            // in all
	Devices map[int]string // their names, by ID
	Arrays  map[int]string // their names, by the Base of their footprints

	told     int    // steps so far
	shownKey string // the latest
	ranks    int    // of the story that is being told
}

// The keys say how to read the holdings of a step.
const (
	markKey  = "* marks what a step changes."
	ranksKey = "r1 is what rank 1 brought, r0+r1 is the two combined, and " + markKey + " What a rank has passed on for good is left out."
)

// Step returns the next step, which has those transfers. All but the first start with an empty line.
func (w *Walk) Step(transfers []exchange.Entry, s Style) string {
	w.told++
	w.Style, w.Width = s, cmp.Or(s.Width, walkWidth)
	var lines []line
	story := cmp.Or(transfers[0].Story, &exchange.Story{})
	if w.told > 1 {
		lines = append(lines, nil)
	}
	key := markKey
	if w.ranks = story.Ranks; w.ranks > 0 {
		key = ranksKey
	}
	if (w.ranks > 0 || len(story.After) > 0) && !strings.Contains(w.shownKey, key) {
		w.shownKey = key
		for text := range strings.SplitSeq(w.Wrap(key), "\n") {
			lines = append(lines, line{{text, faint}})
		}
		lines = append(lines, nil)
	}
	if story.Before != nil {
		lines = append(append(lines, w.holders("at first", story.Before)...), nil)
	}
	lines = append(lines, w.headline(transfers)...)
	if story.Parcels == nil {
		return w.renderAll(append(lines, w.transfers(transfers)...))
	}
	return w.renderAll(slices.Concat(lines, w.parcels(story), w.holders("then", story.After)))
}

func (w *Walk) headline(transfers []exchange.Entry) []line {
	var bytes int64
	for _, t := range transfers {
		bytes += t.Bytes
	}
	reason := exchange.WithoutStep(transfers[0].Reason)
	amount := Bytes(bytes)
	if transfers[0].Cargo == exchange.Overhead {
		amount += " of indices or counts"
	}
	if len(transfers) > 1 {
		amount += fmt.Sprintf(" in %d transfers", len(transfers))
	}
	first := line{{fmt.Sprintf("step %d of %d", w.told, w.Steps), strong}}
	if reason != "" {
		first = append(first, plain(gutter+reason))
	}
	if whole := append(first, plain(gutter+amount)); w.fits(whole.width()) {
		return []line{whole}
	}
	return []line{first, {plain(indent + amount)}}
}

func (w *Walk) device(id int) span { return span{w.Devices[id], deviceInk(id)} }

// more says how many rows a table has left out, if any.
func more(n int, noun string) []line {
	if n <= 0 {
		return nil
	}
	return []line{{{fmt.Sprintf("%s%s %d more %s", indent, ellipsis, n, noun), faint}}}
}

// transfers lists a step that has no story, such as one to or from Go memory.
func (w *Walk) transfers(transfers []exchange.Entry) []line {
	rows := []row{heading("from", "to", "size")}
	for _, t := range transfers[:min(len(transfers), exchange.MaxParcels)] {
		rows = append(rows, row{w.device(t.Device), w.device(t.To), plain(Bytes(t.Bytes))})
	}
	return append(tabulate(rows), more(len(transfers)-exchange.MaxParcels, "transfers")...)
}

func (w *Walk) parcels(story *exchange.Story) []line {
	parcels := slices.SortedStableFunc(slices.Values(story.Parcels), func(a, b exchange.Parcel) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	rows := []row{heading("from", "to", "elements", "size", "on arrival")}
	for _, p := range parcels {
		fate := "copied"
		if p.Combined != "" {
			fate = "combined: " + strings.ToLower(p.Combined)
		}
		size := Bytes(int64(p.Region.Size() * p.DType.Size()))
		rows = append(rows, row{w.device(p.From), w.device(p.To), plain(w.name(p.Chunk)), plain(size), plain(fate)})
	}
	room := w.roomAfter(measure(rows).offset(len(rows[0])))
	if slices.ContainsFunc(parcels, func(p exchange.Parcel) bool { return p.Values != nil }) && room >= len("values") {
		rows[0] = append(rows[0], span{"values", faint})
		for i, p := range parcels {
			rows[i+1] = append(rows[i+1], plain(w.values(p.Chunk, room)))
		}
	}
	return append(tabulate(rows), more(story.MoreParcels, "parts")...)
}

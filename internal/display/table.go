package display

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// Edge is how many values a table can show from each end of a block.
const Edge = 4

const (
	maxCopies = 5 // lines under one block

	minValuesWidth = 16 // with less room beside a block, its values go under it
)

// The columns of a table.
const (
	blockColumn = iota
	deviceColumn
	indexColumn
	sizeColumn
	stateColumn
	versionColumn
	valuesColumn
)

// Table returns a headline and a row for each block of a, with its copies under it. The name may be empty.
func Table(name string, a snapshot.Array, s Style) string {
	lines := append(headlines(name, a, s), blockLines(listBlocks(a.Blocks, a.Shape), s)...)
	return s.renderAll(slices.Concat(lines, combinedLine(a, s), ownerMap(a, s), serversLine(a, s), lossLines(a, s)))
}

// lossLines says why an array has lost elements, and what can be done.
func lossLines(a snapshot.Array, s Style) (lines []line) {
	if a.Loss == "" {
		return nil
	}
	for text := range strings.SplitSeq(s.Wrap(indent+a.Loss), "\n") {
		lines = append(lines, line{plain(text)})
	}
	return lines
}

// Headline is the first line of a's table.
func Headline(name string, a snapshot.Array, s Style) string {
	return s.renderAll(headlines(name, a, s))
}

// combinedLine shows the value of an array whose blocks are contributions.
func combinedLine(a snapshot.Array, s Style) []line {
	if len(a.Combined.Head) == 0 {
		return nil
	}
	label := span{indent + "combined: ", faint}
	return []line{{label, plain(sampleText(a.Combined, len(a.Shape) == 0, s.roomAfter(len(label.text)), s))}}
}

// longList matches more than eight numbers in a layout, such as its sizes, and keeps those at the ends.
var longList = regexp.MustCompile(`((?:\w+,){3})(?:\w+,){4,}(\w+,\w+)`)

// headlines says what an array is. Where room is short, its layout goes under the rest.
func headlines(name string, a snapshot.Array, s Style) []line {
	var label line
	if name != "" {
		label = line{{name, strong}, plain(": ")}
	}
	parts := []string{a.DType.String() + fmt.Sprint(a.Shape), longList.ReplaceAllString(a.Layout, "$1"+ellipsis+",$2"), Bytes(a.Bytes)}
	if a.Mode != "" {
		parts = append(parts, "partial "+a.Mode)
	}
	if a.View {
		parts = append(parts, "view")
	}
	if whole := slices.Concat(label, line{plain(strings.Join(parts, gutter))}); s.fits(whole.width()) {
		return []line{whole}
	}
	layout := line{plain(indent + parts[1])}
	return []line{append(label, plain(strings.Join(slices.Delete(parts, 1, 2), gutter))), layout}
}

// entry is a block, a copy, or a note that stands for several of either.
type entry struct {
	row    row
	values snapshot.Sample
	bare   bool // the block has no axes
	empty  bool // it has no elements
	lost   bool // some of them are valid nowhere
	note   string
}

func listBlocks(blocks []snapshot.Block, shape []int) []entry {
	var entries []entry
	for i, b := range blocks {
		if !snapshot.Listed(i, len(blocks)) {
			if i == snapshot.EdgeBlocks {
				entries = append(entries, entry{note: fmt.Sprintf("%s %d more blocks", ellipsis, len(blocks)-2*snapshot.EdgeBlocks)})
			}
			continue
		}
		entries = append(entries, entry{
			row: copyRow(strconv.Itoa(i), b.Copy, shape), values: b.Values, bare: len(b.Region) == 0, empty: b.Region.Empty(), lost: b.Lost,
		})
		for k, c := range b.Copies {
			if len(b.Copies) > maxCopies && k == maxCopies-1 {
				entries = append(entries, entry{note: fmt.Sprintf("%s %d more copies", ellipsis, len(b.Copies)-k)})
				break
			}
			entries = append(entries, entry{row: copyRow("", c, shape)})
		}
	}
	return entries
}

func copyRow(block string, c snapshot.Copy, shape []int) row {
	index := c.Region.Index(shape)
	if len(c.Region) == 0 {
		index = "()"
	}
	return row{
		blockColumn:   plain(block),
		deviceColumn:  {c.DeviceName, deviceInk(c.Device)},
		indexColumn:   plain(index),
		sizeColumn:    plain(Bytes(c.Bytes)),
		stateColumn:   {c.State.String(), stateInks[c.State]},
		versionColumn: plain(strconv.Itoa(c.Version)),
	}
}

func blockHeading() row {
	return heading("block", "device", "index", "size", "state", "version", "values")
}

// blockLines lays the entries out. Where room is short, the values go under their block, and then the indices too.
func blockLines(entries []entry, s Style) []line {
	head := blockHeading()
	rows, valuesWidth := []row{head}, 0
	for _, e := range entries {
		rows = append(rows, e.row)
		valuesWidth = max(valuesWidth, len(e.text(math.MaxInt, s)))
	}
	widths := measure(rows)
	indexBeside := s.fits(widths.offset(versionColumn) + widths[versionColumn])
	if !indexBeside {
		widths[indexColumn] = absent
	}
	room := s.roomAfter(widths.offset(valuesColumn))
	valuesBeside := indexBeside && valuesWidth > 0 && room >= max(min(valuesWidth, minValuesWidth), widths[valuesColumn])
	if valuesBeside {
		widths[valuesColumn] = room
	} else {
		widths[valuesColumn], room = absent, s.roomAfter(widths.offset(deviceColumn))
	}

	lines := []line{widths.align(head)}
	under := plain(strings.Repeat(" ", widths.offset(deviceColumn)))
	for _, e := range entries {
		if e.note != "" {
			lines = append(lines, line{under, {e.note, faint}})
			continue
		}
		values := plain(e.text(room, s))
		lines = append(lines, widths.align(append(e.row, values)))
		if !indexBeside {
			lines = append(lines, line{under, {"index ", faint}, e.row[indexColumn]})
		}
		if !valuesBeside && values.text != "" {
			lines = append(lines, line{under, values})
		}
	}
	return lines
}

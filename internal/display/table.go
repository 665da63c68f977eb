package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/bytesize"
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

// Bytes returns an amount of memory as tables show it: "20 B", "1.8 TiB".
func Bytes(n int64) string { return bytesize.Format(n) }

// Table returns a headline and a row for each block of a, with its copies under it. The name may be empty.
func Table(name string, a snapshot.Array, s Style) string {
	lines := append([]line{headline(name, a)}, blockLines(listBlocks(a.Blocks, a.Shape), s)...)
	if len(a.Combined.Head) > 0 {
		label := span{indent + "combined: ", faint}
		lines = append(lines, line{label, plain(sampleText(a.Combined, len(a.Shape) == 0, s.roomAfter(len(label.text)), s))})
	}
	return s.renderAll(append(lines, ownerMap(a, s)...))
}

func headline(name string, a snapshot.Array) line {
	var l line
	if name != "" {
		l = line{{name, strong}, plain(": ")}
	}
	parts := []string{a.DType.String() + fmt.Sprint(a.Shape), a.Layout, Bytes(a.Bytes)}
	if a.View {
		parts = append(parts, "view")
	}
	return append(l, plain(strings.Join(parts, gutter)))
}

// entry is a block, a copy, or a note that stands for several of either.
type entry struct {
	row    row
	values snapshot.Sample
	bare   bool // the block has no axes
	empty  bool // it has no elements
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
			row: copyRow(strconv.Itoa(i), b.Copy, shape), values: b.Values, bare: len(b.Region) == 0, empty: b.Region.Empty(),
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

// blockLines lays the entries out. Where room is short, the values give way first, and then the indices.
func blockLines(entries []entry, s Style) []line {
	head := heading("block", "device", "index", "size", "state", "version", "values")
	rows, valuesWidth := []row{head}, 0
	for _, e := range entries {
		rows = append(rows, e.row)
		valuesWidth = max(valuesWidth, len(e.text(math.MaxInt, s)))
	}
	widths := measure(rows)
	if width := widths.offset(versionColumn) + widths[versionColumn]; !s.fits(width) {
		widths[indexColumn] = max(widths[indexColumn]-(width-s.Width), len(head[indexColumn].text))
	}
	room := s.roomAfter(widths.offset(valuesColumn))
	beside := valuesWidth > 0 && room >= max(min(valuesWidth, minValuesWidth), widths[valuesColumn])
	if beside {
		widths[valuesColumn] = room
	} else {
		head, room = head[:valuesColumn], s.roomAfter(widths.offset(deviceColumn))
	}

	lines := []line{widths.align(head)}
	under := plain(strings.Repeat(" ", widths.offset(deviceColumn)))
	for _, e := range entries {
		switch values := plain(e.text(room, s)); {
		case e.note != "":
			lines = append(lines, line{under, {e.note, faint}})
		case beside || values.text == "":
			lines = append(lines, widths.align(append(e.row, values)))
		default:
			lines = append(lines, widths.align(e.row), line{under, values})
		}
	}
	return lines
}

func (s Style) roomAfter(columns int) int {
	if s.Width <= 0 {
		return math.MaxInt
	}
	return s.Width - columns
}

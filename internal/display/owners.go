package display

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/plan"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

// maxMapParts is the most rows or columns that a map of owners has.
const maxMapParts = 8

// ownerMap draws the homes of a matrix whose blocks form a grid. It draws nothing where that would not be small.
func ownerMap(a snapshot.Array, s Style) []line {
	if rows := ownerGrid(a, s); rows != nil {
		return append([]line{nil}, tabulate(rows)...)
	}
	return nil
}

func ownerGrid(a snapshot.Array, s Style) []row {
	if len(a.Shape) != 2 {
		return nil
	}
	down, across := gridParts(a, 0), gridParts(a, 1)
	if down == nil || across == nil {
		return nil
	}
	for _, terse := range []bool{false, true} {
		if rows := ownerRows(a, down, across, terse); s.fitsTable(rows) {
			return rows
		}
	}
	return nil
}

// ownerRows names each part by its range and each home in full, or if terse, by its start and its number.
func ownerRows(a snapshot.Array, down, across []plan.Range, terse bool) []row {
	label := func(part plan.Range, axis int) span {
		if terse && part.Step == 1 {
			return span{strconv.Itoa(part.Start) + ":", faint}
		}
		return span{part.Index(a.Shape[axis]), faint}
	}
	rows := []row{heading("owners")}
	for _, part := range across {
		rows[0] = append(rows[0], label(part, 1))
	}
	for _, part := range down {
		rows = append(rows, append(row{label(part, 0)}, make(row, len(across))...))
	}
	for _, b := range a.Blocks {
		if b.Region.Empty() {
			continue
		}
		name := b.DeviceName
		if terse {
			name = name[strings.IndexByte(name, ':')+1:]
		}
		owner := &rows[1+slices.Index(down, b.Region[0])][1+slices.Index(across, b.Region[1])]
		if owner.text == "" {
			*owner = span{name, deviceInk(b.Device)}
		} else {
			*owner = plain(owner.text + "," + name)
		}
	}
	return rows
}

// gridParts returns the ranges into which the blocks cut an axis, if they are a few that do not overlap.
func gridParts(a snapshot.Array, axis int) []plan.Range {
	var ranges []plan.Range
	covered := 0
	for _, b := range a.Blocks {
		if along := b.Region[axis]; !b.Region.Empty() && !slices.Contains(ranges, along) {
			if len(ranges) == maxMapParts {
				return nil
			}
			ranges, covered = append(ranges, along), covered+along.Count
		}
	}
	if len(ranges) < 2 || covered != a.Shape[axis] {
		return nil
	}
	slices.SortFunc(ranges, func(r, s plan.Range) int { return cmp.Compare(r.Start, s.Start) })
	return ranges
}

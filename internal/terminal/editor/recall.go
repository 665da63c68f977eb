package editor

import (
	"slices"
	"strings"
)

// The directions of a walk through the history.
const (
	older = -1
	newer = 1
)

// recall is a walk through earlier cells. Changes to them last until a cell is run, and the history keeps none.
type recall struct {
	cells  []string       // oldest first; one past the last is the cell that was being typed
	edited map[int]string // by index
	index  int
	prefix string // of the cells that the walk stops at
}

func newRecall(cells []string) recall {
	return recall{cells: cells, edited: map[int]string{}, index: len(cells)}
}

func (r *recall) cell(index int) string {
	if cell, ok := r.edited[index]; ok || index == len(r.cells) {
		return cell
	}
	return r.cells[index]
}

// step returns the next cell in a direction that differs from the one shown. A walk that starts from some text
// keeps to the cells that begin with it, if there are any.
func (r *recall) step(shown text, direction int) text {
	current := shown.String()
	if r.index == len(r.cells) {
		r.prefix = current
		if !slices.ContainsFunc(r.cells, func(cell string) bool { return cell != current && strings.HasPrefix(cell, current) }) {
			r.prefix = ""
		}
	}
	for i := r.index + direction; 0 <= i && i <= len(r.cells); i += direction {
		if cell := r.cell(i); i == len(r.cells) || cell != current && strings.HasPrefix(r.cells[i], r.prefix) {
			r.edited[r.index], r.index = current, i
			return text{before: cell}
		}
	}
	return shown
}

// jump goes on from another cell.
func (r *recall) jump(shown text, index int) {
	r.edited[r.index], r.index, r.prefix = shown.String(), index, ""
}

package lessons

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/backstage"
)

// maxAttempts is how many of the latest attempts the judge tries to leave out. Each costs it two runs.
const maxAttempts = 6

// work is the cells that have succeeded in a session.
type work struct {
	cells        []backstage.Cell
	start, given int           // the cells between them made the inputs of the latest exercise
	givenFor     map[int]*page // the exercise of each cell that made inputs, by its index
}

// touches reports whether a cell sets or changes any of the names.
func touches(cell backstage.Cell, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(cell.Sets, name) || slices.Contains(cell.Changes, name)
	})
}

// noteGiven takes the cells from start on as the inputs of an exercise.
func (w *work) noteGiven(start int, p *page) {
	if w.start, w.given = start, len(w.cells); w.givenFor == nil {
		w.givenFor = map[int]*page{}
	}
	for i := w.start; i < w.given; i++ {
		w.givenFor[i] = p
	}
}

// inputs returns the names that the exercise has given.
func (w *work) inputs() (names []string) {
	for _, cell := range w.cells[w.start:w.given] {
		names = append(names, cell.Sets...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// touched returns those of the names that a cell has set or changed, from some cell on.
func (w *work) touched(names []string, from int) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(w.cells[from:], func(cell backstage.Cell) bool { return touches(cell, []string{name}) })
	})
}

// leadingTo returns the indices of the cells that the names depend on, but for those omitted.
func (w *work) leadingTo(names []string, omitted []int) (indices []int) {
	needed := slices.Clone(names)
	for i, cell := range slices.Backward(w.cells) {
		given := w.givenFor[i] != nil && w.givenFor[i] == w.givenFor[w.start] // also before a %retry
		if !touches(cell, needed) || slices.Contains(omitted, i) {
			continue
		}
		needed = slices.DeleteFunc(needed, func(name string) bool { return slices.Contains(cell.Sets, name) })
		if !given {
			indices, needed = append(indices, i), append(needed, cell.Reads...)
		}
	}
	slices.Reverse(indices)
	return indices
}

// answers returns the ways to take the student's cells as an answer. The first is all cells that the names depend on.
// One that overwrote or moved something may have been an earlier attempt or an experiment. So for each such cell there
// are two more ways: without it and all earlier attempts, and without it alone.
func (w *work) answers(names []string) (answers [][]backstage.Cell) {
	all, inputs := w.leadingTo(names, nil), w.inputs()
	attempts := slices.DeleteFunc(slices.Clone(all), func(i int) bool {
		return i == all[len(all)-1] || len(w.cells[i].Changes) == 0 && !touches(w.cells[i], inputs)
	})
	omissions := [][]int{nil}
	for last := max(0, len(attempts)-maxAttempts); last < len(attempts); last++ {
		if omissions = append(omissions, attempts[:last+1]); last > 0 {
			omissions = append(omissions, attempts[last:last+1])
		}
	}
	for _, omitted := range omissions {
		var cells []backstage.Cell
		for _, i := range w.leadingTo(names, omitted) {
			cells = append(cells, w.cells[i])
		}
		answers = append(answers, cells)
	}
	return answers
}

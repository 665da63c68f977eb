package lessons

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/backstage"
)

// maxAnswers bounds the ways in which cells are taken as an answer, each of which the judge may have to run.
const maxAnswers = 6

// work is the cells that have succeeded in a session.
type work struct {
	cells        []backstage.Cell
	start, given int           // the cells between them made the inputs of the latest exercise
	givenFor     map[int]*page // of all cells that made inputs
}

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

// leadingTo returns the indices of the cells that the names depend on, without those that skips names.
func (w *work) leadingTo(names []string, skips func(i int) bool) (indices []int) {
	needed := slices.Clone(names)
	for i, cell := range slices.Backward(w.cells) {
		given := w.givenFor[i] != nil && w.givenFor[i] == w.givenFor[w.start] // also before a %retry
		if !touches(cell, needed) || !given && skips(i) {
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

// answers returns the cells that the names depend on. Any that overwrote something may have been an earlier
// attempt, so it also returns what is left without the first of those, the first two, and so on.
func (w *work) answers(names []string) (answers [][]backstage.Cell) {
	all, inputs := w.leadingTo(names, func(int) bool { return false }), w.inputs()
	attempts := slices.DeleteFunc(slices.Clone(all), func(i int) bool {
		return i == all[len(all)-1] || len(w.cells[i].Changes) == 0 && !touches(w.cells[i], inputs)
	})
	for dropped := range len(attempts) + 1 {
		if dropped > 0 && len(attempts)-dropped >= maxAnswers-1 {
			continue
		}
		var cells []backstage.Cell
		for _, i := range w.leadingTo(names, func(i int) bool { return slices.Contains(attempts[:dropped], i) }) {
			cells = append(cells, w.cells[i])
		}
		answers = append(answers, cells)
	}
	return answers
}

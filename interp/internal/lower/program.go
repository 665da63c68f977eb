package lower

import (
	"slices"

	"github.com/xrepl-go/xrepl/interp/internal/run"
)

// Program is a linked unit.
type Program struct {
	entries      []*run.Func
	replacements []replacement
	undo         []func() // what linking has changed in the linker
}

// A replacement is new code for an earlier function. Replace swaps the two, so afterwards it holds the old code.
type replacement struct {
	function *run.Func
	code     *run.Code
}

// Replace gives the functions that the unit declares again their new code. A second call undoes it.
func (p *Program) Replace() {
	for i, r := range p.replacements {
		p.replacements[i].code = r.function.Swap(r.code)
	}
}

// Discard takes back the methods and the instances of generic functions that the unit has added.
func (p *Program) Discard() {
	for _, undo := range slices.Backward(p.undo) {
		undo()
	}
}

// Run calls the unit's initialisers and then its entry.
func (p *Program) Run() {
	for _, entry := range p.entries {
		entry.Body()(nil)
	}
}

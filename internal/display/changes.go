package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xrepl-go/xrepl/internal/coherence"
	"github.com/xrepl-go/xrepl/internal/snapshot"
)

const (
	maxSingleChanges = 3 // more are told by kind
	maxRuns          = 6 // of block numbers; more are only counted
)

// change is a step from one state to another, taken by some blocks or by copies of them.
type change struct {
	from, to coherence.State
	ofCopies bool
	blocks   []int
	counted  bool // there is no room to name the blocks
}

// Changes says which blocks of an array have changed state, or returns "". It speaks of a block's copies
// only where the block's own state does not show that something happened.
func Changes(name string, before, after snapshot.Array, s Style) string {
	var changes []change
	for i := range min(len(before.Blocks), len(after.Blocks)) {
		if c, changed := compare(before.Blocks[i], after.Blocks[i]); changed {
			c.blocks = []int{i}
			changes = append(changes, c)
		}
	}
	if len(changes) == 0 {
		return ""
	}
	if l := changeLine(name, changes); len(changes) <= maxSingleChanges && s.fits(l.width()) {
		return s.render(l)
	}
	changes = byKind(changes)
	if l := changeLine(name, changes); s.fits(l.width()) {
		return s.render(l)
	}
	lines := make([]string, len(changes))
	for i, c := range changes {
		l := changeLine(name, []change{c})
		if !s.fits(l.width()) {
			c.counted = true
			l = changeLine(name, []change{c})
		}
		lines[i] = s.render(l)
	}
	return strings.Join(lines, "\n")
}

func compare(before, after snapshot.Block) (change, bool) {
	if before.State != after.State {
		return change{from: before.State, to: after.State}, true
	}
	for _, c := range after.Copies {
		if was := stateAmong(before.Copies, c); was != c.State {
			return change{from: was, to: c.State, ofCopies: true}, true
		}
	}
	for _, c := range before.Copies {
		if now := stateAmong(after.Copies, c); now != c.State {
			return change{from: c.State, to: now, ofCopies: true}, true
		}
	}
	return change{}, false
}

// stateAmong returns the state of the copy that holds c's elements on c's device. An absent one is Invalid.
func stateAmong(copies []snapshot.Copy, c snapshot.Copy) coherence.State {
	for _, other := range copies {
		if other.Device == c.Device && other.Region.Contains(c.Region) {
			return other.State
		}
	}
	return coherence.Invalid
}

func byKind(changes []change) []change {
	var kinds []change
	for _, c := range changes {
		i := slices.IndexFunc(kinds, func(k change) bool { return k.from == c.from && k.to == c.to && k.ofCopies == c.ofCopies })
		if i < 0 {
			kinds = append(kinds, c)
		} else {
			kinds[i].blocks = append(kinds[i].blocks, c.blocks...)
		}
	}
	return kinds
}

func changeLine(name string, changes []change) line {
	l, separator := line{{name, strong}}, ": "
	for _, c := range changes {
		subject := blockList(c.blocks, c.counted)
		if c.ofCopies {
			subject = "copies of " + subject
		}
		l = append(l, plain(separator+subject+" "),
			span{c.from.String(), stateInks[c.from]}, plain(" → "), span{c.to.String(), stateInks[c.to]})
		separator = ", "
	}
	return l
}

// blockList names rising block numbers: "block 2", "blocks 0-3,7".
func blockList(blocks []int, counted bool) string {
	if len(blocks) == 1 {
		return "block " + strconv.Itoa(blocks[0])
	}
	runs := runsOf(blocks)
	if counted || len(runs) > maxRuns {
		return fmt.Sprintf("%d blocks", len(blocks))
	}
	return "blocks " + strings.Join(runs, ",")
}

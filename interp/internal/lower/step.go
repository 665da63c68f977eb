package lower

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
)

// A step is one statement.
type step struct {
	text       string // without the targets
	defs, uses []int
	operation  *operation // if the host does the step; text then only lists what it uses
}

// A block is steps, of which the last and only the last jumps or returns.
type block struct {
	label      int
	steps      []step
	successors []*block
	liveIn     registerSet
}

type registerSet map[int]bool

var registerPattern = regexp.MustCompile(`\$\d+`)

func registersIn(text string) []int {
	var numbers []int
	for _, name := range registerPattern.FindAllString(text, -1) {
		n, _ := strconv.Atoi(name[1:])
		numbers = append(numbers, n)
	}
	return numbers
}

func newStep(targets []operand, text string) step {
	return step{text: text, defs: registersIn(list(targets)), uses: registersIn(text)}
}

func (s step) isCopy() bool {
	return s.operation == nil && len(s.defs) == 1 && len(s.uses) == 1 && s.text == "$"+strconv.Itoa(s.uses[0])
}

func (f *function) newBlock() *block {
	f.blocks = append(f.blocks, &block{label: len(f.blocks)})
	return f.blocks[len(f.blocks)-1]
}

// rename replaces each register by another.
func (s *step) rename(to []int) {
	s.text = registerPattern.ReplaceAllStringFunc(s.text, func(r string) string { return "$" + strconv.Itoa(to[registersIn(r)[0]]) })
	s.uses = registersIn(s.text)
	for n, r := range s.defs {
		s.defs[n] = to[r]
	}
}

// walkBack visits the steps from the last, each with what is live after it, and returns what is live before the first.
func (b *block) walkBack(visit func(n int, liveAfter registerSet)) registerSet {
	live := registerSet{}
	for _, successor := range b.successors {
		maps.Copy(live, successor.liveIn)
	}
	for n, s := range slices.Backward(b.steps) {
		visit(n, live)
		for _, r := range s.defs {
			delete(live, r)
		}
		for _, r := range s.uses {
			live[r] = true
		}
	}
	return live
}

// findLive sets each block's liveIn.
func findLive(blocks []*block) {
	for _, b := range blocks {
		b.liveIn = nil
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(blocks) {
			live := b.walkBack(func(int, registerSet) {})
			changed = changed || len(live) != len(b.liveIn)
			b.liveIn = live
		}
	}
}

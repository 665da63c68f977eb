package lower

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
)

// yaegi allocates every variable at every call, and pays for every copy. So registers whose values
// are never live together share one variable, and those that are copied to each other come first.

// A step is one statement.
type step struct {
	text       string // without the targets
	defs, uses []int
	liveAfter  registerSet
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
	return len(s.defs) == 1 && len(s.uses) == 1 && s.text == "$"+strconv.Itoa(s.uses[0])
}

func (f *function) newBlock() *block {
	f.blocks = append(f.blocks, &block{label: len(f.blocks)})
	return f.blocks[len(f.blocks)-1]
}

// findLive sets liveIn and liveAfter.
func findLive(blocks []*block) {
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(blocks) {
			live := registerSet{}
			for _, successor := range b.successors {
				maps.Copy(live, successor.liveIn)
			}
			for n, s := range slices.Backward(b.steps) {
				b.steps[n].liveAfter = maps.Clone(live)
				for _, r := range s.defs {
					delete(live, r)
				}
				for _, r := range s.uses {
					live[r] = true
				}
			}
			changed = changed || len(live) != len(b.liveIn)
			b.liveIn = live
		}
	}
}

// sharing is a partition of the registers into groups that can each be one variable.
type sharing struct {
	types     []reflect.Type
	leader    []int
	conflicts []registerSet // of a leader: the registers that cannot join its group
}

func (s *sharing) find(r int) int {
	for s.leader[r] != r {
		s.leader[r] = s.leader[s.leader[r]]
		r = s.leader[r]
	}
	return r
}

func (s *sharing) separate(a, b int) {
	if a != b && s.types[a] == s.types[b] {
		s.conflicts[a][b], s.conflicts[b][a] = true, true
	}
}

// join puts b's group into a's if they can share.
func (s *sharing) join(a, b int) bool {
	if a, b = s.find(a), s.find(b); a == b || s.types[a] != s.types[b] {
		return a == b
	}
	for r := range s.conflicts[b] {
		if s.find(r) == a {
			return false
		}
	}
	maps.Copy(s.conflicts[a], s.conflicts[b])
	s.leader[b] = a
	return true
}

// share returns each register's variable. The first registers are the parameters.
func share(types []reflect.Type, blocks []*block, parameters int) []int {
	s := &sharing{types: types}
	for r := range types {
		s.leader, s.conflicts = append(s.leader, r), append(s.conflicts, registerSet{})
		for other := 0; other < r && r < parameters; other++ {
			s.separate(r, other)
		}
	}
	var copies []step
	for _, b := range blocks {
		for _, st := range b.steps {
			if st.isCopy() {
				copies = append(copies, st)
			}
			for _, def := range st.defs {
				for _, other := range slices.AppendSeq(slices.Clone(st.defs), maps.Keys(st.liveAfter)) {
					if !st.isCopy() || other != st.uses[0] {
						s.separate(def, other)
					}
				}
			}
		}
	}
	for _, st := range copies {
		s.join(st.uses[0], st.defs[0])
	}
	variables := make([]int, len(types))
	groups := map[reflect.Type][]int{}
	for r, t := range types {
		if s.find(r) == r && !slices.ContainsFunc(groups[t], func(group int) bool { return s.join(group, r) }) {
			groups[t] = append(groups[t], r)
		}
	}
	for r := range variables {
		variables[r] = s.find(r)
	}
	return variables
}

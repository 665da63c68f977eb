package lower

import (
	"maps"
	"reflect"
	"slices"
)

// yaegi allocates every variable at every call, and pays for every copy. So registers whose values
// are never live together share one variable, and those that are copied to each other come first.

// maxLive is how many registers may be live where one that shares is set. Past it, as in a long
// literal, recording the conflicts would take quadratic time.
const maxLive = 100

// sharing is a partition of the registers into groups that can each be one variable.
type sharing struct {
	types     []reflect.Type
	leader    []int
	conflicts []registerSet // of a leader: the registers that cannot join its group
	alone     registerSet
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

// record separates what a step sets from all that must survive it.
func (s *sharing) record(st step, liveAfter registerSet) {
	for _, def := range st.defs {
		if len(liveAfter) > maxLive {
			s.alone[def] = true
			continue
		}
		for _, other := range slices.AppendSeq(slices.Clone(st.defs), maps.Keys(liveAfter)) {
			if !st.isCopy() || other != st.uses[0] {
				s.separate(def, other)
			}
		}
	}
}

// join puts a leader's group into the first of the groups that it can share with.
func (s *sharing) join(leader int, groups ...int) bool {
	if s.alone[leader] {
		return false
	}
	taken := registerSet{leader: true}
	for r := range s.conflicts[leader] {
		taken[s.find(r)] = true
	}
	at := slices.IndexFunc(groups, func(group int) bool { return !taken[group] && !s.alone[group] })
	if at >= 0 {
		maps.Copy(s.conflicts[groups[at]], s.conflicts[leader])
		s.leader[leader] = groups[at]
	}
	return at >= 0
}

// share returns for each register the one that stands for its group. The first registers are the parameters.
func share(types []reflect.Type, blocks []*block, parameters int) []int {
	s := &sharing{types: types, alone: registerSet{}}
	for r := range types {
		s.leader, s.conflicts = append(s.leader, r), append(s.conflicts, registerSet{})
		for other := 0; other < r && r < parameters; other++ {
			s.separate(r, other)
		}
	}
	findLive(blocks)
	var copies []step
	for _, b := range blocks {
		b.walkBack(func(n int, liveAfter registerSet) {
			s.record(b.steps[n], liveAfter)
			if st := b.steps[n]; st.isCopy() && types[st.defs[0]] == types[st.uses[0]] {
				copies = append(copies, st)
			}
		})
	}
	for _, st := range copies {
		s.join(s.find(st.defs[0]), s.find(st.uses[0]))
	}
	groups := map[reflect.Type][]int{}
	for r, t := range types {
		if s.find(r) == r && !s.alone[r] && !s.join(r, groups[t]...) {
			groups[t] = append(groups[t], r)
		}
	}
	for r := range types {
		s.leader[r] = s.find(r)
	}
	return s.leader
}

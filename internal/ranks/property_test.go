package ranks

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// action is a meeting of all ranks, or of those of the rank's own parity; or else an exchange among all.
type action struct {
	Meeting  string
	To, From int
}

// finishes plays the ranks' programs by brute force, and reports whether all come to their ends.
func finishes(programs [][]action) bool {
	left := make([][]action, len(programs))
	for r, program := range programs {
		left[r] = slices.Clone(program)
	}
	for advance(left) {
	}
	return !slices.ContainsFunc(left, func(program []action) bool { return len(program) > 0 })
}

func advance(left [][]action) bool {
	for r, program := range left {
		if len(program) == 0 {
			continue
		}
		switch a := &program[0]; {
		case a.Meeting != "":
			var members []int
			for peer := range left {
				if a.Meeting == "all" || peer%2 == r%2 {
					members = append(members, peer)
				}
			}
			if !slices.ContainsFunc(members, func(peer int) bool { return len(left[peer]) == 0 || left[peer][0].Meeting != a.Meeting }) {
				for _, peer := range members {
					left[peer] = left[peer][1:]
				}
				return true
			}
		case a.To == Nobody && a.From == Nobody:
			left[r] = program[1:]
			return true
		case a.To != Nobody && len(left[a.To]) > 0 && left[a.To][0].Meeting == "" && left[a.To][0].From == r:
			left[a.To][0].From, a.To = Nobody, Nobody
			return true
		}
	}
	return false
}

// drawPrograms returns programs that are right, but for up to two actions that are dropped or swapped with the next.
func drawPrograms(t *rapid.T) [][]action {
	size := rapid.IntRange(1, 6).Draw(t, "size")
	programs, rank := make([][]action, size), rapid.IntRange(0, size-1)
	for range rapid.IntRange(0, 8).Draw(t, "length") {
		kind, a, b := rapid.SampledFrom([]string{"all", "parity", "shift", "pair"}).Draw(t, "kind"), rank.Draw(t, "a"), rank.Draw(t, "b")
		for r := range programs {
			switch {
			case kind == "shift":
				programs[r] = append(programs[r], action{"", (r + a) % size, (r + size - a) % size})
			case kind != "pair":
				programs[r] = append(programs[r], action{Meeting: kind})
			case r == a:
				programs[r] = append(programs[r], action{"", b, Nobody})
			case r == b:
				programs[r] = append(programs[r], action{"", Nobody, a})
			}
		}
	}
	for range rapid.IntRange(0, 2).Draw(t, "faults") {
		r, at := rank.Draw(t, "rank"), rapid.IntRange(0, 7).Draw(t, "at")
		if p := programs[r]; at+1 < len(p) && rapid.Bool().Draw(t, "swap") {
			p[at], p[at+1] = p[at+1], p[at]
		} else if at < len(p) {
			programs[r] = slices.Delete(p, at, at+1)
		}
	}
	return programs
}

func TestARunFailsExactlyIfItsRanksCannotFinish(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		programs := drawPrograms(t)
		failure := Run(len(programs), func(s *seat) {
			seats := map[string]*seat{"all": s, "parity": split(s, s.Rank()%2, 0)}
			for _, a := range programs[s.Rank()] {
				if a.Meeting != "" {
					must(meet(seats[a.Meeting], "Barrier"))
				} else {
					must(exchange(s, "SendRecv", a.To, a.From))
				}
			}
		})
		if want := finishes(programs); (failure == nil) != want {
			t.Fatalf("%v can finish: %v; but the failure is %v", programs, want, failure)
		}
	})
}

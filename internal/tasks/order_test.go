package tasks

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// still is a runner that runs nothing, so that a test can end tasks in any order.
type still struct{ compiled }

func (still) Go(func()) {}

func spawnStill(s *Scheduler, uses ...use) *Task {
	declare := Option{func(t *Task) error {
		t.uses = uses
		return nil
	}}
	t, err := s.Spawn(func(*Task) {}, []Option{Under(s, still{}), declare})
	if err != nil {
		panic(err)
	}
	return t
}

func drawUse(t *rapid.T) use {
	region := make(plan.Region, 2)
	for axis := range region {
		if region[axis] = plan.Span(0, 12); rapid.Bool().Draw(t, "part") {
			region[axis] = plan.Strided(rapid.IntRange(0, 3).Draw(t, "start"), rapid.IntRange(1, 4).Draw(t, "step"), rapid.IntRange(0, 3).Draw(t, "count"))
		}
	}
	return use{rapid.IntRange(0, 1).Draw(t, "base"), region, Access(max(0, rapid.IntRange(-2, 2).Draw(t, "access")))}
}

func conflict(a, b *Task) bool {
	return slices.ContainsFunc(a.uses, func(u use) bool {
		return slices.ContainsFunc(b.uses, func(v use) bool { return (u.writes() || v.writes()) && u.overlaps(v) })
	})
}

func TestATaskRunsExactlyWhenNoEarlierOneConflictsWithIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s Scheduler
		var live []*Task
		for steps := 80; steps > 0 || len(live) > 0; steps-- {
			if len(live) == 0 || steps > 0 && rapid.IntRange(0, 3).Draw(t, "spawns") > 0 {
				live = append(live, spawnStill(&s, rapid.SliceOfN(rapid.Custom(drawUse), 0, 3).Draw(t, "uses")...))
			} else {
				running := slices.DeleteFunc(slices.Clone(live), func(task *Task) bool { return task.state != Running })
				ending := running[rapid.IntRange(0, len(running)-1).Draw(t, "ends")]
				s.finish(ending, nil)
				live = slices.DeleteFunc(live, func(task *Task) bool { return task == ending })
			}
			for i, task := range live {
				if waits := slices.ContainsFunc(live[:i], func(earlier *Task) bool { return conflict(earlier, task) }); waits != (task.state == Waiting) {
					t.Fatalf("%v is %v", task.label, task.state)
				}
			}
		}
		if len(s.arrays) > 0 {
			t.Fatalf("%d arrays are still in the index", len(s.arrays))
		}
	})
}

// edges counts those that lead on from the nodes, and from all after them.
func edges(todo []*node) (count int) {
	for seen := map[*node]bool{}; len(todo) > 0; todo = todo[1:] {
		if n := todo[0]; !seen[n] {
			seen[n], count = true, count+len(n.next)
			for _, e := range n.next {
				todo = append(todo, e.to)
			}
		}
	}
	return count
}

func TestEdgesGrowInProportionToTasks(t *testing.T) {
	const n = 2000
	whole := func(access Access) use { return use{1, plan.Region{plan.Span(0, n)}, access} }
	element := func(i int) use { return use{1, plan.Region{plan.Span(i, i+1)}, Out} }
	for name, uses := range map[string]func(i int) []use{
		"chain":                 func(int) []use { return []use{whole(InOut)} },
		"writers, then readers": func(i int) []use { return []use{[]use{element(i), whole(In)}[2*i/n]} },
		"readers, then writers": func(i int) []use { return []use{[]use{whole(In), element(i)}[2*i/n]} },
		"each reads all":        func(i int) []use { return []use{whole(In), element(i)} },
	} {
		var s Scheduler
		first := spawnStill(&s, whole(Out))
		for i := range n {
			spawnStill(&s, uses(i)...)
		}
		if count := edges([]*node{&first.node}); count < n || count > 8*n {
			t.Errorf("%s: %d edges for %d tasks", name, count, n)
		}
	}
}

func TestTheHistoryHasTheLatestTasks(t *testing.T) {
	var s Scheduler
	for range 250 {
		spawnStill(&s, use{1, plan.Region{plan.Span(0, 1)}, InOut})
	}
	history := s.History()
	if last := history[len(history)-1]; len(history) != 100 || last.Serial != 250 || last.State != Waiting || len(last.After) != 1 || last.After[0].Serial != 249 {
		t.Errorf("%d records, which end in %+v", len(history), last)
	}
}

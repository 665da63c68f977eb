package tasks

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/plan"
)

// historyLength is how many of the latest tasks a scheduler remembers.
const historyLength = 100

// Record is a snapshot of a task.
type Record struct {
	Serial  int // from 1, in the order of Spawn
	Name    string
	Devices []int
	State   State
	After   []Record // what it directly depends on, by serial and name alone
}

// History returns the latest tasks, oldest first. A dependency through data is listed if both tasks are
// among them, whether or not the earlier one had ended when the later was spawned.
func (s *Scheduler) History() []Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	var earlier []*Task
	var records []Record
	for serial := max(1, s.serial-historyLength+1); serial <= s.serial; serial++ {
		t := s.history[serial%historyLength]
		if t == nil {
			continue
		}
		record := Record{Serial: t.serial, Name: t.name, Devices: slices.Clone(t.devices), State: t.state}
		for _, l := range t.dependencies(earlier) {
			record.After = append(record.After, Record{Serial: l.serial, Name: l.name})
		}
		earlier, records = append(earlier, t), append(records, record)
	}
	return records
}

// Forget empties the history.
func (s *Scheduler) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.history[:])
}

// dependencies returns the tasks of After, and for each element the latest that conflict with t.
func (t *Task) dependencies(earlier []*Task) []label {
	found := slices.Clone(t.follows)
	for _, u := range t.uses {
		rest := plan.SetOf(u.region)
		for _, other := range slices.Backward(earlier) {
			var written []plan.Region
			for _, v := range other.uses {
				if v.base != u.base || !u.writes() && !v.writes() || !rest.Overlaps(v.region) {
					continue
				}
				found = append(found, other.label)
				if v.writes() {
					written = append(written, v.region)
				}
			}
			rest = rest.Without(written...)
		}
	}
	slices.SortFunc(found, func(a, b label) int { return a.serial - b.serial })
	return slices.Compact(found)
}

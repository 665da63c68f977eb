package xarray_test

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	xp "github.com/xrepl-go/xrepl/xarray"
)

// A strip is a strided slice of one of a graph's arrays.
type strip struct{ array, start, step, count int }

func (s strip) at(i int) int { return s.start + i*s.step }

func (s strip) of(arrays []*xp.Array) *xp.Array {
	return arrays[s.array].Slice(xp.R(s.start, s.at(s.count), s.step))
}

func (s strip) meets(other strip) bool {
	for i := range s.count * other.count {
		if s.array == other.array && s.at(i/other.count) == other.at(i%other.count) {
			return true
		}
	}
	return false
}

// A chore sets target to (target + the sum of source + its number) % 1009, or without the first term.
type chore struct {
	source, target         strip
	replaces, local, fails bool
	after                  int // an earlier chore, or -1
	devices                []int
}

const stripLength, stripArrays = 12, 3

func drawStrip(t *rapid.T) strip {
	s := strip{array: rapid.IntRange(0, stripArrays-1).Draw(t, "array"), step: 1, count: stripLength}
	if rapid.IntRange(0, 3).Draw(t, "whole") > 0 {
		s.start, s.step = rapid.IntRange(0, stripLength-1).Draw(t, "start"), rapid.IntRange(1, 4).Draw(t, "step")
		s.count = rapid.IntRange(1, (stripLength-1-s.start)/s.step+1).Draw(t, "count")
	}
	return s
}

func drawChores(t *rapid.T) []chore {
	chores := make([]chore, rapid.IntRange(1, 25).Draw(t, "chores"))
	for i := range chores {
		chores[i] = chore{
			drawStrip(t), drawStrip(t), rapid.Bool().Draw(t, "replaces"), rapid.Bool().Draw(t, "local"),
			rapid.IntRange(0, 40).Draw(t, "fails") == 23, max(rapid.IntRange(-3*i-1, i-1).Draw(t, "after"), -1),
			rapid.SampledFrom([][]int{nil, {0}, {1}, {3}, {xp.Host}, {0, 1, 2, 3}}).Draw(t, "devices"),
		}
	}
	return chores
}

// inOrder runs chores on Go slices, and says which fail or depend on one that does.
func inOrder(chores []chore) (values [stripArrays][stripLength]int, failed []bool) {
	for i, c := range chores {
		fails := c.fails
		for j, d := range chores[:i] {
			conflict := c.target.meets(d.target) || c.target.meets(d.source) || c.source.meets(d.target)
			fails = fails || failed[j] && (conflict || c.after == j)
		}
		if failed = append(failed, fails); fails {
			continue
		}
		sum := i
		for k := range c.source.count {
			sum += values[c.source.array][c.source.at(k)]
		}
		for k := range c.target.count {
			element := &values[c.target.array][c.target.at(k)]
			if c.replaces {
				*element = 0
			}
			*element = (*element + sum) % 1009
		}
	}
	return values, failed
}

func (c chore) spawn(arrays []*xp.Array, earlier []*xp.Task, ran *atomic.Int64) *xp.Task {
	source, target, number := c.source.of(arrays), c.target.of(arrays), len(earlier)
	options := []xp.TaskOption{xp.In(source), xp.InOut(target)}
	if c.replaces {
		options[1] = xp.Out(target)
	}
	if c.after >= 0 {
		options = append(options, xp.After(earlier[c.after]))
	}
	if c.devices != nil {
		options = append(options, xp.Place(c.devices...))
	}
	return xp.Spawn(func(task *xp.Task) {
		if runtime.Gosched(); c.fails {
			panic("planned")
		}
		if ran.Add(1); c.local {
			source, target = task.Local(source), task.Local(target)
		}
		value := source.Sum().Add(number)
		if runtime.Gosched(); !c.replaces {
			value = value.Add(target)
		}
		target.Set(value.Mod(1009))
	}, options...)
}

func TestRandomTaskGraphsGiveTheResultsOfRunningInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chores := drawChores(t)
		var arrays []*xp.Array
		for _, layout := range [stripArrays]xp.Layout{xp.Split(0), xp.Cyclic(0, 1), xp.Replicated()} {
			arrays = append(arrays, xp.Zeros(stripLength, xp.Int64, layout))
		}
		_, release := hold(xp.Out(arrays[:rapid.IntRange(0, stripArrays).Draw(t, "held")]...))
		var tasks []*xp.Task
		var ran atomic.Int64
		for _, c := range chores {
			tasks = append(tasks, c.spawn(arrays, tasks, &ran))
		}
		release()

		values, failed := inOrder(chores)
		err := xp.WaitAll()
		same(t, "whether any failed", err != nil, slices.Contains(failed, true))
		for i, task := range tasks {
			if same(t, "whether it failed", task.Wait() != nil, failed[i]); !failed[i] {
				ran.Add(-1)
			}
		}
		same(t, "tasks that ran and should not have", ran.Load(), 0)
		for i, a := range arrays {
			same(t, "the values", a.Ints(), values[i][:])
		}
	})
}

package faulty_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/faulty"
	xp "github.com/xrepl-go/xrepl/xarray"
)

// mirrored is an array, and for each element the values that it may have unless it is lost.
type mirrored struct {
	*xp.Array
	values [][]float64
}

// walk is random work on a few vectors, which goes on whatever fails.
type walk struct {
	*rand.Rand
	t      *testing.T
	arrays []mirrored
	story  []string // for a failure's message
	losses int      // the errors that said that elements are lost
}

const walkLength = 12

func newWalk(t *testing.T, seed int) *walk {
	w := &walk{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), t: t, story: []string{fmt.Sprint("seed ", seed)}}
	for _, layout := range []xp.Layout{xp.Split(0), xp.Cyclic(0, 2), xp.Replicated(), xp.On(1)} {
		m := mirrored{Array: xp.Arange(walkLength, xp.Float64, layout).Eval()}
		for i := range walkLength {
			m.values = append(m.values, []float64{float64(i)})
		}
		w.arrays = append(w.arrays, m)
	}
	return w
}

// part returns a view of n elements of some array.
func (w *walk) part(n int) mirrored {
	which := w.IntN(len(w.arrays))
	m := w.arrays[which]
	n = min(n, len(m.values))
	first := w.IntN(len(m.values) - n + 1)
	w.story = append(w.story, fmt.Sprintf("%d[%d:%d]", which, first, first+n))
	return mirrored{m.Slice(fmt.Sprintf("%d:%d", first, first+n)), m.values[first : first+n]}
}

// try reports whether f succeeds.
func (w *walk) try(name string, f func()) bool {
	err := xp.Try(f)
	if w.story = append(w.story, fmt.Sprintln(name, err)); engine.IsLost(err) {
		w.losses++
	}
	if err != nil && strings.Contains(err.Error(), "internal fault") {
		w.t.Fatal(w.story)
	}
	return err == nil
}

// plus returns a copy of the values, with x added to each.
func (m mirrored) plus(x float64) (sums [][]float64) {
	for _, values := range m.values {
		values = slices.Clone(values)
		for i := range values {
			values[i] += x
		}
		sums = append(sums, values)
	}
	return sums
}

// write notes the values of a write. One that fails may also leave the old ones.
func (w *walk) write(name string, to mirrored, values [][]float64, f func()) {
	done := w.try(name, f)
	for i := range to.values {
		if !done {
			values[i] = append(values[i], to.values[i]...)
		}
		slices.Sort(values[i])
		to.values[i] = slices.Compact(values[i])
	}
}

func (w *walk) step() {
	a, x, on := w.part(1+w.IntN(walkLength+4)), float64(100*w.IntN(1000)), w.IntN(devices+1)-1
	b := w.part(len(a.values))
	every := xp.Arange(len(a.values), xp.On(0))
	switch kind := w.IntN(12); {
	case kind == 0:
		w.try(fmt.Sprint("Fetch ", on), func() { a.Fetch(on) })
	case kind == 1:
		w.try(fmt.Sprint("Acquire ", on), func() { a.Acquire(on) })
	case kind == 2:
		w.try(fmt.Sprint("Evict ", on), func() { a.Evict(on) })
	case kind == 3:
		w.try("Add", func() { w.arrays = append(w.arrays, mirrored{a.Add(x), a.plus(x)}) })
	case kind == 4:
		w.try("Take", func() { w.arrays = append(w.arrays, mirrored{a.Take(every), a.plus(0)}) })
	case kind == 5:
		w.try("WithMode", func() { w.arrays = append(w.arrays, mirrored{a.WithMode(xp.PartialSum), a.plus(0)}) })
	case kind == 6:
		w.write("For", a, a.plus(x), func() { xp.For(len(a.values), func(i int, a []float64, x float64) { a[i] += x }, a.Array, x) })
	case kind == 7:
		w.check(a)
	case len(b.values) < len(a.values) || kind == 8:
		values := slices.Repeat([][]float64{{x}}, len(a.values))
		w.write("fill", a, mirrored{values: values}.plus(0), func() { a.Set(x) })
	case kind == 9:
		w.write("Put", a, b.plus(0), func() { a.Put(every, b.Array) })
	default:
		w.write("Set", a, b.plus(x), func() { a.Set(b.Add(x)) })
	}
}

// check holds an array to its mirror, if it can be read.
func (w *walk) check(m mirrored) {
	var got []float64
	w.try("read", func() { got = m.Float64s() })
	for i, value := range got {
		if !slices.Contains(m.values[i], value) {
			w.t.Fatalf("element %d is %v, want one of %v, after %v", i, value, m.values[i], w.story)
		}
	}
}

// Arrays that have lost some elements are read, moved and written again, while more failures come.
func TestWorkOnDamagedArraysGivesNoWrongValue(t *testing.T) {
	walks, losses := 60, 0
	if *all {
		walks = 6000
	}
	for seed := range walks {
		r := install(t, routes[seed%len(routes)], roomy)
		w, manners := newWalk(t, seed), passing
		if seed%4 == 0 {
			manners = append([]faulty.Manner{faulty.ForGood}, passing...)
		}
		for i := range 40 {
			if i%5 == 0 {
				r.Arm(1+w.IntN(25), manners[w.IntN(len(manners))])
			}
			w.step()
		}
		r.Disarm()
		w.try("Sync", xp.Sync)
		for _, m := range w.arrays {
			for i := range m.values {
				w.check(mirrored{m.Slice(fmt.Sprintf("%d:%d", i, i+1)), m.values[i:]})
			}
			if err := xp.Try(func() { m.Set(1).Float64s() }); err != nil && seed%4 != 0 {
				t.Fatalf("Set does not mend an array: %v, after %v", err, w.story)
			}
		}
		losses += w.losses
	}
	if t.Logf("%d errors have told of lost elements", losses); losses < walks {
		t.Error("too few arrays were damaged")
	}
}

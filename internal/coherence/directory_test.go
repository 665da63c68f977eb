package coherence

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/xrepl-go/xrepl/internal/plan"
)

const length, devices = 40, 4

// memory stands for a buffer: the value at each index that it holds.
type memory map[int]int

func each(r plan.Region, visit func(i int)) {
	for n := range r[0].Count {
		visit(r[0].At(n))
	}
}

func randomRegion(r *rand.Rand) plan.Region {
	start, step := r.IntN(length), 1+r.IntN(2)*r.IntN(4)
	return plan.Region{plan.Strided(start, step, 1+r.IntN((length-1-start)/step+1))}
}

// simulation carries out what a directory plans, beside the truth.
type simulation struct {
	*Directory[memory]
	truth [length]int
	valid [devices][length]bool
	home  [devices][length]bool
}

// newSimulation starts with strided homes, and others that overlap them.
func newSimulation(r *rand.Rand) *simulation {
	s := &simulation{Directory: New[memory](plan.Placement{
		{Device: 0, Region: plan.Region{plan.Strided(0, 2, length/2)}},
		{Device: 1, Region: plan.Region{plan.Strided(1, 2, length/2)}},
		{Device: 2, Region: randomRegion(r)},
	})}
	for i := range s.Entries {
		e := &s.Entries[i]
		e.Buffer = memory{}
		each(e.Region, func(i int) { e.Buffer[i], s.home[e.Device][i] = 0, true })
	}
	s.valid = s.home
	return s
}

func (s *simulation) write(region plan.Region, value int) {
	each(region, func(i int) {
		s.truth[i] = value
		for device := range devices {
			s.valid[device][i] = s.home[device][i]
		}
		for _, home := range s.Homes() {
			if home.Region[0].Has(i) {
				home.Buffer[i] = value
			}
		}
	})
	s.Write(region)
}

// fetch returns the elements that moved, and the fewest that had to.
func (s *simulation) fetch(needs []Need) (moved, least int) {
	for _, need := range needs {
		each(need.Region, func(i int) {
			if !s.valid[need.Device][i] {
				s.valid[need.Device][i], least = true, least+1
			}
		})
	}
	transfers := s.Fetch(needs)
	for n := len(transfers) - 1; n >= 0; n-- { // any order must do
		from, to := &s.Entries[transfers[n].From], &s.Entries[transfers[n].To]
		if to.Buffer == nil {
			to.Buffer = memory{}
		}
		each(transfers[n].Region, func(i int) { to.Buffer[i], moved = from.Buffer[i], moved+1 })
	}
	return moved, least
}

func TestValidCopiesHoldTheTruthAndTheFewestElementsMove(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		s := newSimulation(r)
		for step := 1; step <= 30; step++ {
			switch device := r.IntN(devices); r.IntN(8) {
			case 0:
				s.Drop(device)
				s.valid[device] = s.home[device]
			case 1, 2, 3:
				s.write(randomRegion(r), step)
			default:
				if moved, least := s.fetch([]Need{{device, randomRegion(r)}, {r.IntN(devices), randomRegion(r)}}); moved != least {
					t.Fatalf("%d elements moved, and %d were enough", moved, least)
				}
			}
			var valid [devices][length]bool
			for _, e := range s.Entries {
				for _, region := range e.Valid {
					each(region, func(i int) {
						if e.Buffer[i] != s.truth[i] || valid[e.Device][i] {
							t.Fatalf("element %d of %+v is stale or twice on its device; it should be %d", i, e, s.truth[i])
						}
						valid[e.Device][i] = true
					})
				}
			}
			if valid != s.valid {
				t.Fatalf("valid: %v, want %v", valid, s.valid)
			}
		}
	}
}

func TestUndoTakesBackEveryChangeOfATrial(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	change := func(d *Directory[memory]) {
		need := Need{r.IntN(devices), randomRegion(r)}
		for _, transfer := range d.Fetch([]Need{need}) {
			d.SetBuffer(transfer.To, memory{0: r.Int()})
		}
		d.Acquire(need.Device, need.Region)
		d.Reserve(r.IntN(devices), randomRegion(r))
	}
	for range 50 {
		d := newSimulation(r).Directory
		for range 10 {
			before, outer := slices.Clone(d.Entries), d.Try()
			change(d)
			inner := d.Try()
			change(d)
			inner.Keep()
			if outer.Undo(); !reflect.DeepEqual(d.Entries, before) {
				t.Fatalf("the entries are %v, and were %v", d.Entries, before)
			}
			change(d)
		}
	}
}

func TestManyCopiesAreForgottenOldestFirst(t *testing.T) {
	d := New[int](plan.Placement{{Device: 0, Region: plan.Whole([]int{10000})}})
	for i := range 5000 {
		d.Fetch([]Need{{1, plan.Region{plan.Span(i, i+1)}}})
		d.Trim()
	}
	if copies := d.Copies(); len(copies) > maxCopiesPerBlock || copies[len(copies)-1].Region[0].Start != 4999 {
		t.Errorf("%d copies are listed, the last of %v", len(copies), copies[len(copies)-1].Region)
	}
}

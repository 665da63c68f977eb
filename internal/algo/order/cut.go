package order

import (
	"cmp"
	"maps"
	"slices"

	"github.com/xrepl-go/xrepl/internal/engine"
	"github.com/xrepl-go/xrepl/internal/exchange"
	"github.com/xrepl-go/xrepl/internal/kernel"
	"github.com/xrepl-go/xrepl/internal/plan"
)

// A cut is the search for the first rank elements of a split row in sorted order. Run i has from low[i] to high[i] of them,
// and rounds of samples narrow those bounds until they agree.
type cut struct {
	runs      []int // blocks
	rank      int
	samples   int // that a round takes
	low, high []int
}

// sample is the key at a place of one of a cut's runs.
type sample struct {
	key        [2]uint64
	run, place int
}

// samplesForRun returns how many samples a round takes from each run of a cut, on average. With n of them, about 2/n of the
// elements stay in doubt. Each round waits for the host, so a long row gets more, if it has few runs and so few cuts.
func samplesForRun(runs, length int) int {
	const least, most, forAllCuts, elementsForSample = 16, 128, 1 << 11, 1 << 14
	return max(least, min(most, forAllCuts/(runs*runs), length/elementsForSample))
}

// cutAt begins a cut, with the bounds that follow from the lengths of the runs.
func (t *table) cutAt(runs []int, rank int) *cut {
	c := &cut{runs: runs, rank: rank, samples: len(runs) * samplesForRun(len(runs), t.form.Shape[t.axis])}
	for _, block := range runs {
		length := t.form.Homes[block].Region[t.axis].Count
		c.low, c.high = append(c.low, max(0, rank-(t.form.Shape[t.axis]-length))), append(c.high, min(length, rank))
	}
	return c
}

// doubt returns how many elements may lie on either side of the cut, and how many of those lie before it.
func (c *cut) doubt() (open, before int) {
	before = c.rank
	for i, low := range c.low {
		open, before = open+c.high[i]-low, before-low
	}
	return open, before
}

func (c *cut) found() bool { return slices.Equal(c.low, c.high) }

// pitch returns the distance between the samples of the next round.
func (c *cut) pitch() int {
	open, _ := c.doubt()
	return 1 + (open-1)/c.samples
}

// sampled returns the places of the next round's samples in a run: each is the last of pitch elements in doubt.
func (c *cut) sampled(run, pitch int) plan.Range {
	return plan.Strided(c.low[run]+pitch-1, pitch, (c.high[run]-c.low[run])/pitch)
}

// narrow tightens the bounds by a round's samples. Each sample stands for pitch elements, so at least n·pitch of those in doubt
// lie at or before the nth in sorted order, and at most pitch-1 more from each other run. A pitch of 1 leaves no doubt.
func (c *cut) narrow(samples []sample) {
	slices.SortFunc(samples, func(a, b sample) int {
		if a.key[0] != b.key[0] { // which mostly decides, while the devices wait
			return cmp.Compare(a.key[0], b.key[0])
		}
		return cmp.Or(cmp.Compare(a.key[1], b.key[1]), a.run-b.run, a.place-b.place)
	})
	_, before := c.doubt()
	pitch := c.pitch()
	for i, s := range samples {
		if least := (i + 1) * pitch; least > before {
			c.high[s.run] = min(c.high[s.run], s.place)
		} else if least+(len(c.runs)-1)*(pitch-1) <= before {
			c.low[s.run] = s.place + 1
		}
	}
}

// find narrows cuts through sorted runs until they are exact. Only samples leave the devices.
func (t *table) find(cuts []*cut) {
	for t.err == nil {
		if cuts = slices.DeleteFunc(slices.Clone(cuts), (*cut).found); len(cuts) == 0 {
			return
		}
		probes, counts := t.probes(cuts)
		data := t.read(probes, counts)
		if t.err != nil {
			return
		}
		order, samples := kernel.OrderOf(t.keys.DType(), t.falling), make([][]sample, len(cuts))
		for _, p := range probes {
			for i := range p.places.Count {
				samples[p.cut] = append(samples[p.cut], sample{order.Key(data[p.from.Access.Device], p.first+i), p.run, p.places.At(i)})
			}
		}
		for i, c := range cuts {
			c.narrow(samples[i])
		}
	}
}

// probe is the samples of one run for one cut.
type probe struct {
	cut, run int
	places   plan.Range
	from     engine.Place // as a vector
	first    int          // among its device's samples
}

// probes returns those of a round, and the number of samples on each device.
func (t *table) probes(cuts []*cut) (probes []probe, counts map[int]int) {
	counts = map[int]int{}
	for i, c := range cuts {
		pitch := c.pitch()
		for run, block := range c.runs {
			if places := c.sampled(run, pitch); places.Count > 0 {
				from := flat(t.keys.places[block]).Part(plan.Region{places})
				probes = append(probes, probe{i, run, places, from, counts[from.Access.Device]})
				counts[from.Access.Device] += places.Count
			}
		}
	}
	return probes, counts
}

// read brings each device's samples to Go, in one message.
func (t *table) read(probes []probe, counts map[int]int) map[int][]byte {
	data, dtype := map[int][]byte{}, t.keys.DType()
	t.step(func(s *engine.Step) error {
		packed, devices := map[int]engine.Place{}, slices.Sorted(maps.Keys(counts))
		for _, id := range devices {
			packed[id] = s.Vector(id, dtype, counts[id])
		}
		pieces := make([]exchange.Piece, len(probes))
		for i, p := range probes {
			pieces[i] = copyOf(packed[p.from.Access.Device].Segment(p.first, p.places.Count), p.from)
		}
		s.Move(pieces, dtype, exchange.Purpose{})
		for _, id := range devices {
			data[id] = s.ReadBack(packed[id], dtype)
		}
		return nil
	})
	return data
}

package fft

import (
	"slices"

	"github.com/xrepl-go/xrepl/internal/cpu/cores"
)

const (
	// maxShort is the longest line, padding included, that needs no work memory.
	maxShort = 1 << 16
	// maxAcross is the longest line that goes whole into a tile where few or none lie beside it.
	maxAcross = 1 << 11
	// maxAlone is that where the array has no other line, so that a tile's other lanes would be idle.
	maxAlone = 1 << 8
	// slabBytes is the most of the last axes that a core transforms together, in its cache.
	slabBytes = 1 << 20
	minSlabs  = 8
)

// Work returns the number of complex values that Complex needs beside its arrays, for lines of length n.
func Work(n int) int {
	switch m := padded(n); {
	case m <= maxShort:
		return 0
	case m == n:
		return n
	default:
		return 2*m + n
	}
}

// Shape is that of a row-major array [Outer, Lengths..., Inner] of complex values.
type Shape struct {
	Outer   int
	Lengths []int
	Inner   int
}

// slab returns the points of one index of Outer.
func (s Shape) slab() int {
	points := s.Inner
	for _, n := range s.Lengths {
		points *= n
	}
	return points
}

// Complex transforms along each of the middle axes, and does not divide by their lengths. out may be in.
// Each complex value is two of F.
func Complex[F Float](out, in []F, s Shape, backward bool, work []F, parallel cores.Parallel) error {
	j, to, from := newJob(work, parallel), pairs(out), pairs(in)
	for first := range len(s.Lengths) - 1 {
		last := Shape{Shape{1, s.Lengths[:first], s.Outer}.slab(), s.Lengths[first:], s.Inner}
		slab := last.slab()
		if last.Outer < minSlabs || slab > valuesIn[F](slabBytes) || slices.ContainsFunc(last.Lengths, func(n int) bool { return Work(n) > 0 }) {
			continue
		}
		if err := j.batches(last.Outer, slab, func(j job[F], i, end int) error {
			return j.axes(to[i*slab:], from[i*slab:], Shape{end - i, last.Lengths, last.Inner}, backward, backward && first == 0)
		}); err != nil {
			return err
		}
		return j.axes(to, to, Shape{s.Outer, s.Lengths[:first], slab}, false, backward)
	}
	return j.axes(to, from, s, backward, backward)
}

// axes takes the axes in turn, the last first. It may conjugate before them all, and after.
func (j job[F]) axes(out, in []pair[F], s Shape, before, after bool) error {
	points, inner := s.Outer*s.slab(), s.Inner
	for i, n := range slices.Backward(s.Lengths) {
		to, from := side[F]{grid[F]{out, inner, 1}, n * inner, after && i == 0}, side[F]{grid[F]{in, inner, 1}, n * inner, before}
		if err := j.axis(to, from, points/inner/n, n, inner); err != nil {
			return err
		}
		in, inner, before = out, inner*n, false
	}
	return nil
}

// axis transforms lines of length n, of which each slab has so many lanes.
func (j job[F]) axis(to, from side[F], slabs, n, lanes int) error {
	m := padded(n)
	if m > maxShort || m > maxAcross && lanes < valuesIn[F](cores.LineBytes/2) || m > maxAlone && slabs*lanes == 1 && !j.batched {
		return j.long(to, from, slabs, n, lanes)
	}
	s := sweep[F]{n: n, room: m, slabs: slabs, lanes: lanes, from: from, to: to}
	if lanes == 1 {
		s.slabs, s.lanes, s.from.lane, s.to.lane = 1, slabs, from.slab, to.slab
	}
	passes := j.stockham(m)
	if s.pitch, s.process = j.pitch(m, s.lanes, far[F](lanes)), passes.transform; m != n {
		c := j.chirp(n)
		s.process = func(t *tile[F]) { c.inTile(passes, t) }
	} else {
		s.reads, s.writes = passes.ends(j.routines)
	}
	return j.sweep(s)
}

// long transforms each line as a matrix. Beyond maxShort it takes one at a time, and spreads that over the cores.
func (j job[F]) long(to, from side[F], slabs, n, lanes int) error {
	m := padded(n)
	transform := j.matrix(m).transform
	if m != n && m <= maxShort {
		transform = j.chirp(n).transform
	} else if m != n {
		c := &chirp[F]{filter: j.work[m : 2*m], values: j.work[2*m:][:n]}
		if err := c.fill(j, j.work[:m]); err != nil {
			return err
		}
		transform = c.transform
	}
	lineOf := func(s side[F], i int) line[F] { return line[F]{s.at(i/lanes, i%lanes).data, s.point, s.conj} }
	inTurn := func(j job[F], room []pair[F], first, end int) (err error) {
		for i := first; i < end && err == nil; i++ {
			err = transform(j, lineOf(to, i), lineOf(from, i), room)
		}
		return err
	}
	if m > maxShort {
		return inTurn(j, j.work[:m], 0, slabs*lanes)
	}
	return j.batches(slabs*lanes, m, func(j job[F], first, end int) error {
		room, loan := cores.Borrow[pair[F]](m)
		defer loan.End()
		return inTurn(j, room, first, end)
	})
}

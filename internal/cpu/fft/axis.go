package fft

// maxShort is the longest line that goes into a tile, padding included.
const maxShort = 1 << 14

// Parallel calls task for each i below n, on as many cores as it likes.
type Parallel func(n int, task func(i int)) error

// Axis is the middle axis of a row-major array of shape [Outer, N, Inner].
type Axis struct{ Outer, N, Inner int }

// Work returns the number of values that Transform needs beside its signals, for lines of length n.
func Work(n int) int {
	switch m := padded(n); {
	case m <= maxShort:
		return 0
	case m == n:
		return n
	default:
		return 2 * m
	}
}

// Transform transforms each line along the axis, and does not divide by N. from and to may be the same.
func (a Axis) Transform(from, to Signal, backward bool, work []complex128, parallel Parallel) error {
	if Work(a.N) > 0 {
		return a.long(from, to, backward, work, parallel)
	}
	s := sweep{n: a.N, slabs: a.Outer, lanes: a.Inner, from: side{from, a.N * a.Inner, 1, a.Inner}}
	if a.Inner == 1 {
		s.slabs, s.lanes, s.from.lane = 1, a.Outer, a.N
	}
	s.to = s.from
	s.to.Signal = to
	if backward {
		s.before = func(tile []complex128, _ position) { conjugate(tile) }
		s.after = s.before
	}
	return s.run(parallel)
}

// long takes one line at a time, and spreads each over the cores.
func (a Axis) long(from, to Signal, backward bool, work []complex128, parallel Parallel) error {
	var transform func(from, to line, work Complex[complex128]) error
	if m := padded(a.N); m == a.N {
		transform = newMatrix(m, parallel).transform
	} else {
		c, err := newConvolution(a.N, work[m:2*m], parallel)
		if err != nil {
			return err
		}
		transform = c.transform
	}
	var adjust func(int, complex128) complex128
	if backward {
		adjust = func(_ int, z complex128) complex128 { return conj(z) }
	}
	for i := range a.Outer * a.Inner {
		start := i/a.Inner*a.N*a.Inner + i%a.Inner
		if err := transform(line{from, start, a.Inner, a.N, adjust}, line{to, start, a.Inner, a.N, adjust}, work); err != nil {
			return err
		}
	}
	return nil
}

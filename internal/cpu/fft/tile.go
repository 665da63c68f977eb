package fft

import (
	"github.com/xrepl-go/xrepl/internal/cpu/cores"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

const (
	tileBytes = 8 << 10 // two tiles of this size stay in the first cache
	// Where each point of a line lies on another page, a visit to one takes farBytes, unless the tile would outgrow farTileBytes.
	pageBytes    = 4 << 10
	farBytes     = 1 << 10
	farTileBytes = 512 << 10
	taskPoints   = 1 << 14
)

// far reports whether points with a stride lie on pages of their own, which the processor does not foresee.
func far[F Float](stride int) bool { return stride >= valuesIn[F](pageBytes) }

// tile is lines side by side: point j of lane i lies at x[j·pitch + i].
type tile[F Float] struct {
	*routines[F]
	x, spare     []pair[F]
	pitch        int
	lane, lanes  int     // the first of its lines within their slab, and how many there are
	source, sink grid[F] // unless they have no data, the first pass reads there and not in x, and the last writes there
	ahead        [2]*F   // memory of the size of a tile that is needed soon, for the passes to ask for
}

func (t *tile[F]) grid() grid[F] { return grid[F]{t.x, t.pitch, 1} }

// fits reports whether a side's rows can stand for the tile's.
func (t *tile[F]) fits(s side[F]) bool { return s.lane == 1 && !s.conj && t.lanes == t.pitch }

// pitch returns the lanes of a tile, for so many lines that each need room values.
func (r *routines[F]) pitch(room, lines int, apart bool) int {
	most := valuesIn[F](tileBytes) / room
	if apart {
		most = max(most, valuesIn[F](cores.LineBytes), min(valuesIn[F](farBytes), valuesIn[F](farTileBytes)/room))
	}
	most = r.roundUp(max(most, valuesIn[F](cores.LineBytes/2)))
	return r.roundUp(intmath.CeilDiv(lines, intmath.CeilDiv(lines, most)))
}

// side is where a sweep reads or writes. Each slab is a grid.
type side[F Float] struct {
	grid[F]
	slab int
	conj bool
}

func (s side[F]) at(slab, lane int) grid[F] {
	return grid[F]{s.data[slab*s.slab+lane*s.lane:], s.point, s.lane}
}

// dense returns where a line begins if its points lie together, or else nil.
func (s side[F]) dense(slab, lane int) *F {
	if s.point > 1 {
		return nil
	}
	return &s.at(slab, lane).data[0].re
}

// sweep takes short lines through tiles.
type sweep[F Float] struct {
	n, room             int // the points of a line, and the rows of a tile
	slabs, lanes, pitch int
	from, to            side[F]
	reads, writes       bool // process begins, and ends, with a pass that can use a source or a sink
	process             func(t *tile[F])
}

func (j job[F]) sweep(s sweep[F]) error {
	size, across := s.pitch*s.room, intmath.CeilDiv(s.lanes, s.pitch)
	count, each := s.slabs*across, max(1, taskPoints/size)
	return j.parallel(intmath.CeilDiv(count, each), func(task int) {
		memory, loan := cores.Borrow[pair[F]](2 * size)
		defer loan.End()
		t := tile[F]{routines: j.routines, x: memory[:size], spare: memory[size:], pitch: s.pitch}
		for i := task * each; i < min(count, (task+1)*each); i++ {
			t.lane = i % across * s.pitch
			if t.lanes = min(s.pitch, s.lanes-t.lane); t.lanes < s.pitch {
				clear(t.x) // what was left in the idle lanes might be slow to multiply
			}
			from, to := s.from.at(i/across, t.lane), s.to.at(i/across, t.lane)
			if t.sink = (grid[F]{}); s.writes && t.fits(s.to) {
				t.sink = to
			}
			if s.reads && t.fits(s.from) && !far[F](s.from.point) {
				t.source = from
			} else {
				j.move(t.grid(), from, s.n, t.lanes, s.from.conj)
			}
			if next := t.lane + s.pitch; next < s.lanes {
				t.ahead = [2]*F{s.from.dense(i/across, next), s.to.dense(i/across, next)}
			}
			if s.process(&t); t.sink.data == nil {
				j.move(to, t.grid(), s.n, t.lanes, s.to.conj)
			}
		}
	})
}

package fft

import (
	"github.com/xrepl-go/xrepl/internal/cpu/simd"
	"github.com/xrepl-go/xrepl/internal/intmath"
)

// butterflies takes groups of them from x to y: some plain ones, and then some with radix-1 twiddles each. A group is
// run values of each input and output, which lie apart; after it a pointer skips some. Meanwhile the routine asks
// the cache for as much as it reads, from ahead on.
type butterflies[F Float] func(y, x, twiddles, ahead *F, plain, twiddled, run, xApart, xSkip, yApart, ySkip int)

// routines is the vector code of one level and precision, and the plans that were made for it. Lengths and strides
// count complex values. Where a function is nil, portable Go stands in.
type routines[F Float] struct {
	wide, narrow int // the values in a vector of the passes, and in one of the other routines

	passes  [9]butterflies[F] // by radix
	fold    func(low, high, total *F, n int)
	combine func(up, down, x *F, stride, radix int, roots *F, n int)
	scale   func(tile, factors *F, rows, pitch int, before, after bool)

	multiply        func(dst, a, b *F, n int, before, after bool)
	untangle        func(low, high, roots *F, n int, scale F, conj bool)
	copy, transpose func(dst *F, dstPitch int, src *F, srcPitch, rows, columns int, conj bool)

	stockhams cache[stockham[F]]
	matrices  cache[matrix[F]]
	chirps    cache[chirp[F]]
	tangles   cache[tangle[F]]
}

var (
	singles [simd.NumLevels]routines[float32]
	doubles [simd.NumLevels]routines[float64]
)

// roundUp returns the least pitch of a tile for so many lanes.
func (r *routines[F]) roundUp(lanes int) int {
	return intmath.RoundUp(lanes, max(1, r.wide))
}

// inVectors returns how many of n values fill narrow vectors.
func (r *routines[F]) inVectors(n int) int {
	if r.narrow == 0 {
		return 0
	}
	return n &^ (r.narrow - 1)
}

// product sets dst to a·b. It may conjugate a before, and the product after.
func (r *routines[F]) product(dst, a, b []pair[F], before, after bool) {
	a, b = a[:len(dst)], b[:len(dst)]
	done := r.inVectors(len(dst))
	if done > 0 {
		r.multiply(&dst[0].re, &a[0].re, &b[0].re, done, before, after)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = a[i].conj(before).times(b[i]).conj(after)
	}
}

// scaleRows multiplies each row of a tile by its factor, and conjugates as product does.
func (r *routines[F]) scaleRows(tile, factors []pair[F], pitch int, before, after bool) {
	if tile = tile[:len(factors)*pitch]; r.scale != nil {
		r.scale(&tile[0].re, &factors[0].re, len(factors), pitch, before, after)
		return
	}
	for j, factor := range factors {
		row := tile[j*pitch:][:pitch]
		for i, z := range row {
			row[i] = z.conj(before).times(factor).conj(after)
		}
	}
}

// grid is values by point and lane: the one at point j of lane i is data[j·point + i·lane].
type grid[F Float] struct {
	data        []pair[F]
	point, lane int
}

func (g grid[F]) first(points, lanes int) *F {
	return &g.data[:(points-1)*g.point+(lanes-1)*g.lane+1][0].re
}

// move copies between grids that do not overlap.
func (r *routines[F]) move(to, from grid[F], points, lanes int, conj bool) {
	dst, src := to.first(points, lanes), from.first(points, lanes)
	switch block := r.inVectors(min(points, lanes)) > 0; {
	case to.lane == 1 && from.lane == 1 && r.inVectors(lanes) > 0:
		r.copy(dst, to.point, src, from.point, points, lanes, conj)
	case to.lane == 1 && from.point == 1 && block:
		r.transpose(dst, to.point, src, from.lane, lanes, points, conj)
	case to.point == 1 && from.lane == 1 && block:
		r.transpose(dst, to.lane, src, from.point, points, lanes, conj)
	default:
		if lanes == 1 || min(to.point, from.point) == 1 {
			to.point, to.lane, from.point, from.lane, points, lanes = to.lane, to.point, from.lane, from.point, lanes, points
		}
		for j := range points {
			moveLine(to.data[j*to.point:], to.lane, from.data[j*from.point:], from.lane, lanes, conj)
		}
	}
}

func moveLine[F Float](dst []pair[F], dstStep int, src []pair[F], srcStep, n int, conj bool) {
	if dstStep == 1 && srcStep == 1 && !conj {
		copy(dst[:n], src[:n])
		return
	}
	for to, from := 0, 0; n > 0; n, to, from = n-1, to+dstStep, from+srcStep {
		dst[to] = src[from].conj(conj)
	}
}

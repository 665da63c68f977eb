package plan

import (
	"math/big"
	"strconv"
)

// Range is the indices Start, Start+Step, … : Count of them. Step is positive, and 1 unless Count > 1.
type Range struct{ Start, Step, Count int }

// Span returns the indices from start up to, but without, stop.
func Span(start, stop int) Range { return Range{start, 1, stop - start} }

// Strided returns count indices from start, in rising order though step may be negative.
func Strided(start, step, count int) Range {
	if count <= 1 {
		return Range{start, 1, count}
	}
	if step < 0 {
		return Range{start + step*(count-1), -step, count}
	}
	return Range{start, step, count}
}

// At returns the i-th index.
func (r Range) At(i int) int { return r.Start + i*r.Step }

// Last returns the highest index.
func (r Range) Last() int { return r.At(r.Count - 1) }

// Stop returns the bound that a NumPy index of r ends with.
func (r Range) Stop() int { return r.At(r.Count) }

// StopWithin is Stop on an axis of that length.
func (r Range) StopWithin(length int) int { return min(r.Stop(), length) }

// Steps returns how many of r's steps fit in a distance.
func (r Range) Steps(distance int) int {
	if r.Step == 1 { // dividing is slow
		return distance
	}
	return distance / r.Step
}

// Has reports whether i is one of the indices.
func (r Range) Has(i int) bool { return i >= r.Start && i <= r.Last() && (i-r.Start)%r.Step == 0 }

// Contains reports whether every index of s is in r.
func (r Range) Contains(s Range) bool {
	if r.Step == 1 {
		return s.Count == 0 || s.Start >= r.Start && s.Last() <= r.Last()
	}
	return s.Count == 0 || r.Has(s.Start) && s.Last() <= r.Last() && (s.Count == 1 || s.Step%r.Step == 0)
}

// Index returns r as a NumPy index into an axis of that length, with explicit bounds: "0:5", "0:16:2".
func (r Range) Index(length int) string {
	text := strconv.Itoa(r.Start) + ":" + strconv.Itoa(r.StopWithin(length))
	if r.Step != 1 {
		text += ":" + strconv.Itoa(r.Step)
	}
	return text
}

// apart reports whether one range ends before the other begins.
func (r Range) apart(s Range) bool { return r.Last() < s.Start || s.Last() < r.Start }

// meets reports whether two ranges that are not apart have an index in common.
func (r Range) meets(s Range) bool {
	if r.Step == s.Step && r.Count > 0 && s.Count > 0 {
		return r.Step == 1 || (r.Start-s.Start)%r.Step == 0
	}
	return r.Intersect(s).Count > 0
}

// Intersect returns the indices in both ranges.
func (r Range) Intersect(s Range) Range {
	low, high := max(r.Start, s.Start), min(r.Last(), s.Last())
	none := Range{low, 1, 0}
	if low > high {
		return none
	}
	if r.Step == 1 && s.Step == 1 {
		return Span(low, high+1)
	}
	if r.Step < s.Step {
		r, s = s, r
	}
	// Number the indices of r, the coarser range, and find which numbers fall on s.
	first, last := (low-r.Start+r.Step-1)/r.Step, (high-r.Start)/r.Step
	residue, period, ok := solve(r.Step, s.Start-r.Start, s.Step)
	if !ok {
		return none
	}
	first += modulo(residue-first, period)
	if first > last {
		return none
	}
	return Strided(r.At(first), r.Step*period, (last-first)/period+1)
}

// solve finds the k with a·k ≡ b (mod m), as k ≡ residue (mod period).
func solve(a, b, m int) (residue, period int, ok bool) {
	if a%m == 0 {
		return 0, 1, b%m == 0
	}
	var divisor, k big.Int
	divisor.GCD(&k, nil, big.NewInt(int64(a)), big.NewInt(int64(m)))
	g := int(divisor.Int64())
	if b%g != 0 {
		return 0, 0, false
	}
	k.Mul(&k, big.NewInt(int64(b/g))).Mod(&k, big.NewInt(int64(m/g)))
	return int(k.Int64()), m / g, true
}

func modulo(a, m int) int { return (a%m + m) % m }

// without appends disjoint ranges that hold the indices of r that inner lacks. inner is a part of r, and is not empty.
// What lies between its indices is listed gap by gap, or as strided lanes across all gaps, whichever takes fewer ranges.
func (r Range) without(rest []Range, inner Range) []Range {
	add := func(start, step, count int) {
		if count > 0 {
			rest = append(rest, Strided(start, step, count))
		}
	}
	before, after := (inner.Start-r.Start)/r.Step, (r.Last()-inner.Last())/r.Step
	gaps, width := inner.Count-1, inner.Step/r.Step-1
	if gaps == 0 || width == 0 || gaps < width {
		add(r.Start, r.Step, before)
		for i := 0; width > 0 && i < gaps; i++ {
			add(inner.At(i)+r.Step, r.Step, width)
		}
		add(inner.Last()+r.Step, r.Step, after)
		return rest
	}
	// There are fewer lanes than gaps. They run on beyond inner while those ends are shorter than a gap.
	low, high := inner.Start, inner.Last()
	if before <= width {
		low, before = r.Start, 0
	}
	if after <= width {
		high, after = r.Last(), 0
	}
	add(r.Start, r.Step, before)
	for lane := 1; lane <= width; lane++ {
		start := low + modulo(inner.Start+lane*r.Step-low, inner.Step)
		add(start, inner.Step, (high-start)/inner.Step+1)
	}
	add(inner.Last()+r.Step, r.Step, after)
	return rest
}

// join returns the one range that holds exactly the indices of two disjoint ones, if there is one.
func (r Range) join(s Range) (Range, bool) {
	low, high, count := min(r.Start, s.Start), max(r.Last(), s.Last()), r.Count+s.Count
	if (high-low)%(count-1) != 0 {
		return Range{}, false
	}
	both := Strided(low, (high-low)/(count-1), count)
	return both, both.Contains(r) && both.Contains(s)
}

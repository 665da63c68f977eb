package slices

import "math"

// Clip returns s without its spare capacity.
func Clip[S ~[]E, E any](s S) S {
	n := len(s)
	return s[:n:n]
}

// Clone returns a shallow copy, which is nil if s is.
func Clone[S ~[]E, E any](s S) S {
	if s == nil {
		return nil
	}
	return append(S{}, s...)
}

// Grow returns s with room for n more elements.
func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	spare := cap(s) - len(s)
	if n <= spare {
		return s
	}
	grown := append(s[:cap(s)], make(S, n-spare)...)
	return grown[:len(s)]
}

// Concat returns a new slice of all the elements, which is nil if there are none.
func Concat[S ~[]E, E any](slices ...S) S {
	total := 0
	for _, part := range slices {
		if len(part) > math.MaxInt-total {
			panic("len out of range")
		}
		total += len(part)
	}
	joined, at := Grow(S(nil), total)[:total], 0
	for _, part := range slices {
		at += copy(joined[at:], part)
	}
	return joined
}

// Repeat returns a new slice of count copies of x.
func Repeat[S ~[]E, E any](x S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	if count > 0 && len(x) > math.MaxInt/count {
		panic("the result of (len(x) * count) overflows")
	}
	repeated := make(S, len(x)*count)
	for filled := copy(repeated, x); filled < len(repeated); filled *= 2 {
		copy(repeated[filled:], repeated[:filled])
	}
	return repeated
}

// Reverse reverses s in place.
func Reverse[S ~[]E, E any](s S) {
	last := len(s) - 1
	for i := range len(s) / 2 {
		s[i], s[last-i] = s[last-i], s[i]
	}
}

// Insert returns s with v before index i. It works in place if there is room.
func Insert[S ~[]E, E any](s S, i int, v ...E) S {
	_ = s[i:] // a bad index panics with the standard version's message
	return Replace(s, i, i, v...)
}

// Delete returns s without s[i:j]. It works in place, and zeroes the elements that fall free.
func Delete[S ~[]E, E any](s S, i, j int) S {
	_ = s[i:j:len(s)] // a bad index panics with the standard version's message
	return Replace(s, i, j)
}

// Replace returns s with v in place of s[i:j]. It works in place if there is room, and zeroes the
// elements that fall free.
func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	_ = s[i:j] // a bad index panics with the standard version's message
	tail := s[j:]
	length := i + len(v) + len(tail)
	var result S
	if length <= cap(s) {
		result, v = s[:length], Clone(v) // v may be a part of s
	} else {
		result = Grow(s, length-len(s))[:length]
		clear(result[length:cap(result)])
	}
	copy(result[i+len(v):], tail)
	copy(result[i:], v)
	if length < len(s) {
		clear(s[length:])
	}
	return result
}

// DeleteFunc returns s without the elements for which del is true. It works in place, and zeroes
// the elements that fall free.
func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for i := range s {
		if !del(s[i]) {
			s[kept] = s[i]
			kept++
		}
	}
	clear(s[kept:])
	return s[:kept]
}

// Compact keeps the first of each run of equal elements. It works as DeleteFunc does.
func Compact[S ~[]E, E comparable](s S) S {
	return CompactFunc(s, func(a, b E) bool { return a == b })
}

// CompactFunc is Compact with eq, which gets an element and the one before it.
func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	var previous E
	started := false
	return DeleteFunc(s, func(e E) bool {
		repeats := started && eq(e, previous)
		previous, started = e, true
		return repeats
	})
}

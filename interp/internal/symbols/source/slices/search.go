package slices

import "cmp"

// Index returns where v first is in s, or -1.
func Index[S ~[]E, E comparable](s S, v E) int {
	for at, e := range s {
		if e == v {
			return at
		}
	}
	return -1
}

// IndexFunc returns where f is first true, or -1.
func IndexFunc[S ~[]E, E any](s S, f func(E) bool) int {
	for at, e := range s {
		if f(e) {
			return at
		}
	}
	return -1
}

// Contains reports whether v is in s.
func Contains[S ~[]E, E comparable](s S, v E) bool { return Index(s, v) != -1 }

// ContainsFunc reports whether f is true for some element.
func ContainsFunc[S ~[]E, E any](s S, f func(E) bool) bool { return IndexFunc(s, f) != -1 }

// BinarySearch returns the first place in a sorted slice where target is or would be, and whether it is there.
func BinarySearch[S ~[]E, E cmp.Ordered](x S, target E) (int, bool) {
	return BinarySearchFunc(x, target, cmp.Compare[E])
}

// BinarySearchFunc is BinarySearch with cmp, which is negative for the elements before the target.
func BinarySearchFunc[S ~[]E, E, T any](x S, target T, cmp func(E, T) int) (int, bool) {
	first := 0
	for count := len(x); count > 0; {
		if half := count / 2; cmp(x[first+half], target) < 0 {
			first, count = first+half+1, count-half-1
		} else {
			count = half
		}
	}
	return first, first < len(x) && cmp(x[first], target) == 0
}

// Equal reports whether the slices have the same elements.
func Equal[S ~[]E, E comparable](s1, s2 S) bool {
	return EqualFunc(s1, s2, func(a, b E) bool { return a == b })
}

// EqualFunc is Equal with eq to compare elements.
func EqualFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, eq func(E1, E2) bool) bool {
	same := len(s1) == len(s2)
	for i := 0; same && i < len(s1); i++ {
		same = eq(s1[i], s2[i])
	}
	return same
}

// Compare returns -1, 0 or +1, by the first elements that differ or else by the lengths.
func Compare[S ~[]E, E cmp.Ordered](s1, s2 S) int { return CompareFunc(s1, s2, cmp.Compare[E]) }

// CompareFunc is Compare, but returns the first result of cmp that is not 0.
func CompareFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, cmp func(E1, E2) int) int {
	for i := range min(len(s1), len(s2)) {
		if order := cmp(s1[i], s2[i]); order != 0 {
			return order
		}
	}
	return max(-1, min(len(s1)-len(s2), +1))
}

// Min returns the least element, or NaN if there is one. It panics if x is empty.
func Min[S ~[]E, E cmp.Ordered](x S) E {
	return reduce("Min", x, func(best, e E) E { return min(best, e) })
}

// Max returns the greatest element, or NaN if there is one. It panics if x is empty.
func Max[S ~[]E, E cmp.Ordered](x S) E {
	return reduce("Max", x, func(best, e E) E { return max(best, e) })
}

// MinFunc returns the first of the least elements. It panics if x is empty.
func MinFunc[S ~[]E, E any](x S, cmp func(a, b E) int) E {
	return reduce("MinFunc", x, func(best, e E) E {
		if cmp(e, best) < 0 {
			return e
		}
		return best
	})
}

// MaxFunc returns the first of the greatest elements. It panics if x is empty.
func MaxFunc[S ~[]E, E any](x S, cmp func(a, b E) int) E {
	return reduce("MaxFunc", x, func(best, e E) E {
		if cmp(e, best) > 0 {
			return e
		}
		return best
	})
}

func reduce[E any](name string, x []E, better func(best, e E) E) E {
	if len(x) == 0 {
		panic("slices." + name + ": empty list")
	}
	best := x[0]
	for _, e := range x[1:] {
		best = better(best, e)
	}
	return best
}

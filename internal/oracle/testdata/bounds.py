"""Results that rounding leaves open, with the error that one operation may have."""

from dataclasses import dataclass

import numpy as np

from dtypes import cast, kind, limits, native, wide


@dataclass
class Near:
    """Values within a bound of the truth, where a zero may have either sign."""

    value: np.ndarray  # in the result's dtype
    bound: object = 0
    free: object = False  # where an overflow or underflow on the way, which depends on the order, allows anything
    signed: bool = False  # whether a zero must have its sign after all
    magnitude: object = None  # of a sum: the sum of the sizes of its terms

    def wrong(self, got):
        want, got = wide(self.value), wide(got)
        fine = self.part_is_fine(want.real, got.real) & self.part_is_fine(want.imag, got.imag)
        if want.dtype.kind == "c" and not self.signed:  # Which part of a product with Inf is NaN depends on the formula.
            fine = fine | ~np.isfinite(want) & ~np.isfinite(got)
        return ~(fine | self.free)

    def part_is_fine(self, x, y):
        """Where only one of two values has overflowed, it counts as the greatest finite one, unless there is no bound."""
        top = wide(np.asarray(limits(self.value.dtype).max))
        beyond = np.isinf(x) != np.isinf(y)
        near = np.abs(np.where(beyond, np.clip(x, -top, top) - np.clip(y, -top, top), x - y)) <= self.bound
        near &= ~beyond | (np.asarray(self.bound) > 0)
        fine = near | (x == y) | np.isnan(x) & np.isnan(y)
        if self.signed and self.value.dtype.kind != "c":
            fine &= (x != 0) | (y != 0) | (np.signbit(x) == np.signbit(y))
        return fine


@dataclass
class Such:
    """Any values of a shape and a dtype that pass a test."""

    value: np.ndarray
    test: object

    def wrong(self, got):
        return np.full(got.shape, not self.test(got))


def differs(want, got):
    """Where two arrays of one dtype differ, but for the sign and payload of a NaN."""
    want, got = native(want), native(got)
    if want.dtype.kind == "c":
        return differs(want.real, got.real) | differs(want.imag, got.imag)
    if want.dtype.kind == "f":
        return ((want != got) | (np.signbit(want) != np.signbit(got))) & ~(np.isnan(want) & np.isnan(got))
    return want != got


def eps(t):
    return float(limits(t).eps)


def least(t):
    return np.longdouble(float(limits(t).smallest_subnormal))


def size(x):
    """The magnitudes of x, with 0 for those that are not finite."""
    x = wide(x)
    return sum(np.where(np.isfinite(part), np.abs(part), 0) for part in (x.real, x.imag))


def ulps(value, count, free=False, signed=True):
    """Within some units in the last place of NumPy. The 16-bit floats are computed wider, and get one."""
    t = value.dtype
    if kind(t) not in "fc":
        return value
    unit = np.maximum(size(value) * eps(t), least(t))
    return Near(value, unit * (1 if t.itemsize == 2 else count), free, signed)


def whole(x, scale):
    """Whether all finite values of x are multiples of 1/scale."""
    x = wide(x) * scale
    return bool(np.all((x == np.rint(x)) | ~np.isfinite(x)))


def summed(truth, magnitude, t, count, exact=False):
    """A sum in any order, whose error is at most half an eps of the magnitude for each of count roundings (Higham, 4.4).

    Terms that are exact multiples of 1/16 have no error at all, until their magnitude needs more digits than t has.
    """
    bound = (count + 1) * (magnitude * eps(t) / 2 + least(t))
    if exact:
        bound = np.where(magnitude * 16 * eps(t) <= 1, 0, bound)
    return Near(cast(truth, t), bound, magnitude + bound > float(limits(t).max), magnitude=magnitude)


def roundings(t, terms, parts):
    """How often a sum of so many terms, in so many blocks, may be rounded to t.

    A narrow float accumulates in 64 bits, after a GPU has added in fours, and is rounded twice for each block.
    """
    return terms if eps(t) < 1e-10 else min(terms, 2 * parts + 3)


def multiplied(fold, x, terms):
    """A product in any order: each factor adds one rounding, or three if it is complex (Higham, 3.6)."""
    t, truth, sizes = x.dtype, fold(wide(x)), np.abs(wide(x))
    ordinary = np.where(np.isfinite(sizes) & (sizes > 0), sizes, 1)
    free = (fold(np.maximum(ordinary, 1)) > float(limits(t).max) / 2) | (fold(np.minimum(ordinary, 1)) < float(limits(t).tiny))
    return Near(cast(truth, t), (terms + 1) * (3 if t.kind == "c" else 1) * eps(t) / 2 * size(np.asarray(truth)), free)

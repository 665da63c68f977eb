"""Elementwise operations."""

import math

import numpy as np

from bounds import size, summed, ulps
from dtypes import BF16, cast, is_array, kind, limits, native, promoted, result_type, wide, written

from .table import F64, MEANINGS, floating, means, means_in_step, real


def ordered_zeros(f, sign):
    """numpy.maximum or minimum, with -0 below 0."""

    def g(x, y):
        result = np.asarray(f(x, y))
        if result.dtype.kind != "f":
            return result
        x, y = np.asarray(x, result.dtype), np.asarray(y, result.dtype)
        return np.where((x == 0) & (y == 0), np.where(np.copysign(1, x) == sign, x, y), result)

    return g


maximum, minimum = ordered_zeros(np.maximum, 1), ordered_zeros(np.minimum, -1)


def elementwise(f, reals=0, complexes=0):
    """An operation that is within so many ULPs of NumPy."""

    def meaning(*operands):
        value = promoted(f, *operands)
        if complexes and np.iscomplexobj(operands[0]):
            value = np.array(f(*(np.asarray(x, complex) for x in operands))).astype(value.dtype)
            return ulps(value, complexes, signed=False)  # C leaves the signs of many infinite results open.
        return ulps(value, reals) if reals else value

    return meaning


def complex_arithmetic(f):
    """NumPy may fuse the products of parts."""

    def meaning(x, y):
        value = promoted(f, x, y)
        return ulps(value, 4, signed=False) if value.dtype.kind == "c" else value

    return meaning


def power(x, y):
    value = promoted(np.power, x, y)
    if value.dtype.kind != "c":
        # NumPy takes a power of 0.5 by sqrt or by pow, as its strides decide, and the two differ at -0 and -Inf.
        root = (is_array(y) or value.dtype == BF16) and (native(y) == 0.5) & ((native(x) == 0) | (native(x) == -np.inf))
        return ulps(value, 8, root)
    x, y = wide(cast(x, value.dtype)), wide(cast(y, value.dtype))
    growth = np.abs(y) * (1 + np.abs(np.log(np.where(x == 0, 1, x))))
    free = ~np.isfinite(growth) | (growth > np.log(limits(value.dtype).max))
    return ulps(value, 16 * (1 + np.where(np.isfinite(growth), growth, 0)), free, signed=False)


def log1p(x):
    if not np.iscomplexobj(x):
        return np.log1p(x)
    small = np.log1p(x.real * (2 + x.real) + x.imag**2) / 2 + 1j * np.arctan2(x.imag, 1 + x.real)
    return np.where(np.abs(x) < 0.5, small, np.log(make_complex(np.array(1 + x.real), np.array(x.imag)))).astype(x.dtype)


def sign(x):
    return np.sign(np.where(np.isfinite(x) & np.isinf(np.abs(x)), x / 4, x) if np.iscomplexobj(x) else x)


def erf(x):
    return np.vectorize(math.erf, [F64])(real(x).astype(F64)).astype(np.sqrt(x).dtype)


def make_complex(x, y):
    t = result_type(real(x), real(y))
    t = t if kind(t) == "f" else F64
    x, y = np.broadcast_arrays(native(cast(x, t)), native(cast(y, t)))
    value = np.empty(x.shape, np.complex128 if t == F64 else np.complex64)
    value.real, value.imag = x, y
    return value


def where(condition, x, y):
    t = result_type(x, y)
    return np.where(cast(condition, bool), written(x, t), written(y, t))


def clip(a, low, high):
    t = result_type(*(0 if type(x) is int else x for x in (a, low, high) if x is not None))
    if a.dtype.kind in "iu":
        low = None if type(low) is int and low <= np.iinfo(a.dtype).min else low
        high = None if type(high) is int and high >= np.iinfo(a.dtype).max else high
    a = cast(a, t)
    for f, bound in (maximum, low), (minimum, high):
        a = a if bound is None else promoted(f, a, written(bound, t))
    return a


def add(f):
    """Two sums that are not combined yet are added contribution by contribution."""

    def meaning(step, x, y):
        value = promoted(f, x, y)
        if not (step.partial and floating(value)):
            return value
        magnitude = sum(step.memory.get(id(a), size(a)) for a in (x, y))
        return summed(value, magnitude, value.dtype, 2 * step.parts)

    return meaning


def means_as_in_table(ops):
    """An op of the table that has no meaning of its own is the NumPy function that its row names."""
    for op in ops:
        if op["Name"] not in MEANINGS:
            means(**{op["Name"]: elementwise(getattr(np, op["NumPy"]), op["ULPs"], op["ComplexULPs"])})


means(
    Maximum=elementwise(maximum),
    Minimum=elementwise(minimum),
    Sign=elementwise(sign, 0, 4),
    Log1p=elementwise(log1p, 8, 16),
    Erf=elementwise(erf, 8),
    Mul=complex_arithmetic(np.multiply),
    Div=complex_arithmetic(np.divide),
    Pow=power,
    Complex=make_complex,
    Where=where,
    Clip=clip,
)
means_in_step(Add=add(np.add), Sub=add(np.subtract))

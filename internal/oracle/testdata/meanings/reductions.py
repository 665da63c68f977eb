"""Reductions and scans."""

import math

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from bounds import Near, eps, least, multiplied, roundings, size, summed, whole
from dtypes import cast, limits, native, promoted, wide

from .table import F64, as_float, floating, means, means_in_step, real, refuse

KEEP_DIMS = -(2**31) + 1  # the value of xp.KeepDims


def reduction(f):
    """Gives f the step, the array, NumPy's keywords and the number of terms."""

    def meaning(step, a, *given):
        axes = tuple(axis for axis in given if axis != KEEP_DIMS)
        over = normalize_axis_tuple(axes, a.ndim) if axes else tuple(range(a.ndim))
        return f(step, a, dict(axis=over, keepdims=len(axes) < len(given)), math.prod(a.shape[i] for i in over))

    return meaning


def total(step, a, over, n):
    if not floating(a):
        return np.sum(a, **over)
    return summed(np.sum(wide(a), **over), np.sum(size(a), **over), a.dtype, roundings(a.dtype, n, step.parts), whole(a, 16))


def product(step, a, over, n):
    return multiplied(lambda x: np.prod(x, **over), a, n) if floating(a) else np.prod(a, **over)


def mean(step, a, over, n):
    a = as_float(a)
    near = summed(np.mean(wide(a), **over), np.sum(size(a), **over) / max(n, 1), a.dtype, roundings(a.dtype, n + 1, 1))
    near.free = np.sum(size(a), **over) > limits(F64).max
    return near


def extreme(f, sign):
    def meaning(step, a, over, n):
        x = native(a)
        value = np.asarray(f(x, **over))
        if x.dtype.kind == "f":
            favoured = np.any((x == 0) & (np.copysign(1, x) == sign), **over)
            value = np.where(value == 0, np.where(favoured, sign * 0.0, -sign * 0.0), value)
        if x.dtype.kind == "c":  # Which of two equal values, or of two with a NaN, wins depends on the order.
            return Near(value)
        return cast(value, a.dtype)

    return meaning


def real_type(t):
    return np.dtype(t.char.lower()) if t.kind == "c" else t


def spread(root):
    """Two passes in 64 bits: n roundings, and the square of the error of the mean (Chan, Golub and LeVeque)."""

    def meaning(step, a, over, n):
        a = as_float(a)
        t, truth = real_type(a.dtype), np.var(wide(a), **over).real
        squares = np.sum(size(a) ** 2, **over)
        bound = size(truth) * (n + 4) * eps(F64) + squares * n * eps(F64) ** 2 + (n + 1) * least(F64)
        if root:
            truth, bound = np.sqrt(truth), np.sqrt(size(truth) + bound) - np.sqrt(size(truth))
        return Near(cast(truth, t), bound + size(truth) * eps(t) + least(t), squares > limits(F64).max / 4)

    return meaning


def norm(step, a, over, n):
    a = as_float(a)
    t, squares = real_type(a.dtype), np.sum(wide(a).real ** 2 + wide(a).imag ** 2, **over)
    truth = np.sqrt(squares)
    free = (np.sum(size(a) ** 2, **over) > limits(F64).max) | (squares > 0) & (squares < limits(F64).tiny)
    return Near(cast(truth, t), size(truth) * ((n + 2) * eps(F64) + eps(t)) + least(t), free)


def position_of(f):
    return lambda a, *axis: f(native(a), *(i for i in axis if i != KEEP_DIMS), keepdims=KEEP_DIMS in axis)


def quantile(step, a, q, *axis):
    def meaning(step, a, over, n):
        x = real(a) if q is not None else a
        refuse(q is not None and a.dtype == bool, "numpy cannot subtract bools")
        x = as_float(x)
        f = np.median if q is None else lambda x, **over: np.quantile(x, q, **over)
        value = promoted(lambda x: f(x, **over), x)
        sizes = np.max(size(x), **over, initial=0)
        neighbours = [np.quantile(wide(x).real, 0.5 if q is None else q, method=m, **over) for m in ("lower", "higher")] if x.size else []
        scale = sum(size(np.asarray(y)) for y in neighbours) if x.dtype.kind != "c" else sizes
        return Near(value, 2 * eps(value.dtype) * (scale + size(value)) + n * eps(F64) * scale + least(value.dtype), scale > float(limits(value.dtype).max))

    return reduction(meaning)(step, a, *axis)


def cumulative_sum(step, a, axis=None):
    if not floating(a):
        return np.cumsum(a, axis)
    n = a.size if axis is None or a.ndim == 0 else a.shape[axis]
    return summed(np.cumsum(wide(a), axis), np.cumsum(size(a), axis), a.dtype, roundings(a.dtype, n, 1), whole(a, 16))


def cumulative_product(a, axis=None):
    if not floating(a):
        return np.cumprod(a, axis)
    return multiplied(lambda x: np.cumprod(x, axis), a, np.cumsum(np.ones(a.shape), axis))


means_in_step(
    Sum=reduction(total),
    Prod=reduction(product),
    Min=reduction(extreme(np.min, -1)),
    Max=reduction(extreme(np.max, 1)),
    Mean=reduction(mean),
    Var=reduction(spread(root=False)),
    Std=reduction(spread(root=True)),
    Norm=reduction(norm),
    Any=reduction(lambda _, a, over, n: np.any(native(a), **over)),
    All=reduction(lambda _, a, over, n: np.all(native(a), **over)),
    Median=lambda step, a, *axis: quantile(step, a, None, *axis),
    Quantile=quantile,
    CumSum=cumulative_sum,
)
means(
    ArgMin=position_of(np.argmin),
    ArgMax=position_of(np.argmax),
    CumProd=cumulative_product,
)

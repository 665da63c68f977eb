"""Sorting, searching and counting."""

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from bounds import Near
from dtypes import BF16, cast, native, promoted

from .table import floating, means, real, refuse


def equal_keys(f):
    """Values in order, among which NumPy does not say where -0 and 0 go."""

    def meaning(a, *args):
        value = cast(f(native(a), *args), a.dtype)
        return Near(value) if floating(a) else value

    return meaning


def top_k(a, k):
    refuse(a.ndim == 0 or not 0 <= k <= a.shape[-1], "k is out of range")
    index = (a.shape[-1] - 1 - np.argsort(native(a)[..., ::-1], kind="stable"))[..., ::-1][..., :k]
    return equal_keys(lambda x: np.take_along_axis(x, index, -1))(a), index


def search_sorted(a, values):
    return promoted(np.searchsorted, a, np.asarray(values))


def histogram(a, bins, low, high):
    if a.dtype != BF16:
        return np.histogram(real(a), bins, (low, high))[0]
    edges = native(cast(np.histogram_bin_edges([], bins, (low, high)), BF16))
    refuse(np.any(edges[1:] == edges[:-1]), "too many bins")
    return np.histogram(native(a), edges)[0]


means(
    Sort=equal_keys(np.sort),
    ArgSort=lambda a, axis=-1: np.argsort(native(a), normalize_axis_index(axis, a.ndim), kind="stable"),
    TopK=top_k,
    Unique=equal_keys(np.unique),
    SearchSorted=search_sorted,
    BinCount=lambda a, length: np.bincount(a, minlength=length),
    Histogram=histogram,
)

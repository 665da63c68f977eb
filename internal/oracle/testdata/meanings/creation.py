"""Operations that make arrays."""

import numpy as np

from bounds import Such, differs
from dtypes import cast, native, written

from .table import F64, assign, means, means_in_step, refuse


def spec(items, default=F64):
    """The dimensions and the dtype."""
    items = [x for item in items for x in (item if isinstance(item, (tuple, np.ndarray)) else [item])]
    types = [x for x in items if isinstance(x, np.dtype)]
    return [x for x in items if not isinstance(x, (np.dtype, str))], types[-1] if types else default


def full(value, *items):
    shape, t = spec(items, np.asarray(value).dtype)
    return assign(np.zeros(shape, t), value)


def from_go(value, *items):
    shape, t = spec(items, np.asarray(value).dtype)
    return written(value, t).reshape(shape)


def linspace(start, stop, *items):
    (n,), t = spec(items)
    return cast(np.linspace(start, stop, n), t)


def drawn(name, test, default):
    """Random values that pass a test, and are the same whenever the arguments, with their seed, are."""

    def meaning(step, *args):
        bounds = args[:2] if name == "RandInt" else ()
        refuse(bounds and bounds[0] >= bounds[1], "low >= high")
        shape, t = spec(args[len(bounds) :], np.dtype(default))

        def passes(x):
            return np.all(test(native(x), *bounds)) and not differs(step.memory.setdefault((name, repr(args)), x), x).any()

        return Such(np.zeros(shape, t), passes)

    return meaning


def shuffle(a, _):
    def rows(x):
        x = native(x).reshape(len(x), x.size // max(len(x), 1))
        return sorted(repr(row) for row in x.tolist())

    refuse(a.ndim == 0, "no axis")
    return Such(a.copy(), lambda x: rows(x) == rows(a))


means(
    Zeros=lambda *items: np.zeros(*spec(items)),
    Ones=lambda *items: np.ones(*spec(items)),
    Full=full,
    Eye=lambda *items: np.eye(*spec(items)[0], dtype=spec(items)[1]),
    Linspace=linspace,
    Arange=lambda *items: np.arange(*spec(items)[0], dtype=spec(items)[1]),
    From=from_go,
    FromBlocks=np.concatenate,
    Shuffle=shuffle,
)
means_in_step(
    Rand=drawn("Rand", lambda x: (x >= 0) & (x < 1), float),
    Randn=drawn("Randn", lambda x: np.abs(x) < 9, float),
    RandInt=drawn("RandInt", lambda x, low, high: (x >= low) & (x < high), np.int64),
    Permutation=drawn("Permutation", lambda x: np.sort(x) == np.arange(len(x)), np.int64),
)

"""The table of meanings, and what its entries share."""

from dataclasses import dataclass

import numpy as np

from dtypes import kind, written

F64 = np.dtype(np.float64)

MEANINGS = {}

# The results of these share memory with an argument.
VIEWS = "Slice T Transpose ExpandDims Squeeze Flip BroadcastTo Block Set SetWhere Put AddAt Fetch Acquire Evict Eval".split()


@dataclass
class Step:
    """What only xarray knows about a call."""

    blocks: list  # the ranges of each block of the first argument
    parts: int  # the number of blocks of all arguments
    partial: bool  # whether the result is a sum that is not combined yet
    memory: dict  # what later calls of the program need: random draws, saved arrays, the magnitudes of partial sums


def means(**meanings):
    """Enters functions that take the arguments of a call."""
    for name, f in meanings.items():
        MEANINGS[name] = lambda _, *args, f=f: f(*args)


def means_in_step(**meanings):
    """Enters functions that take its Step first."""
    MEANINGS.update(meanings)


def refuse(condition, why):
    if condition:
        raise ValueError(why)


def real(a):
    refuse(np.iscomplexobj(a), "complex values")
    return a


def floating(a):
    return kind(a.dtype) in "fc"


def as_float(a):
    return a if floating(a) else a.astype(F64)


def assign(a, value, index=...):
    a[index] = written(value, a.dtype)
    return a

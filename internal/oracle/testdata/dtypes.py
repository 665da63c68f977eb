"""Dtypes and casts as docs/operations.md states them, where NumPy has no rule or leaves it to the processor."""

import ml_dtypes
import numpy as np

BF16 = np.dtype(ml_dtypes.bfloat16)


def kind(t):
    return "f" if t == BF16 else t.kind


def limits(t):
    return ml_dtypes.finfo(t)


def is_array(x):
    return isinstance(x, np.ndarray)


def native(x):
    """x in a dtype of NumPy's own, with the same values."""
    return x.astype(np.float32) if is_array(x) and x.dtype == BF16 else x


def wide(x):
    """x in more precision and range than any dtype has."""
    return native(x).astype(np.clongdouble if x.dtype.kind == "c" else np.longdouble)


def cast(x, t):
    """A copy of x in dtype t."""
    x, t = native(np.asarray(x)), np.dtype(t)
    if x.dtype.kind == "c" and t.kind not in "cb":
        x = x.real
    if t == BF16:  # ml_dtypes would round twice, by way of float32.
        x = wide(x)
        unit = np.ldexp(np.longdouble(1), np.maximum(np.frexp(x)[1], -125) - 8)
        return np.array(np.rint(x / unit) * unit).astype(np.float32).astype(BF16)
    if x.dtype.kind == "f" and t.kind in "iu":
        x = np.trunc(x.astype(np.float64))
        top = 2.0**31 if t.itemsize < 4 or t == np.int32 else 2.0**63
        low = np.where((x >= -top) & (x < top), x, -top).astype(np.int64).astype(t)
        if t != np.uint64:
            return low
        return np.where(x >= top, np.where((x >= top) & (x < 2 * top), x, 0).astype(t), low)
    return x.astype(t)


def unsigned(operands):
    """Among bools alone, an integer beyond int64 is a uint64."""
    if any(is_array(x) and x.dtype != bool for x in operands):
        return operands
    return [np.array(x, np.uint64) if type(x) is int and x >= 2**63 else x for x in operands]


def stand_ins(operands):
    """The operands with float16 for bfloat16, or float32 if both are there; and what a float16 result then means."""
    types = [x.dtype for x in operands if is_array(x)]
    if BF16 not in types:
        return operands, np.dtype(np.float16)
    t = np.float32 if np.dtype(np.float16) in types else np.float16
    return [np.ones(x.shape, t) if is_array(x) and x.dtype == BF16 else x for x in operands], BF16


def result_type(*operands):
    operands, half = stand_ins(unsigned(operands))
    t = np.result_type(*operands)
    return half if t == np.float16 else t


def promoted(f, *operands):
    """f of the operands, of which some may be bfloat16. It computes those in float32, and rounds."""
    operands = unsigned(operands)
    others, half = stand_ins(operands)
    if half != BF16:
        return np.array(f(*operands))
    common, t = result_type(*operands), np.asarray(f(*others)).dtype
    result = f(*(native(cast(x, common)) if is_array(x) or common == BF16 else x for x in operands))
    return cast(result, BF16 if t == np.float16 else t)


class Slice(np.ndarray):
    """A Go slice: an operand of its own dtype, but written as a Python list is."""


def written(value, t):
    """What a value becomes in an array of dtype t."""
    if np.iscomplexobj(value) and t.kind not in "cb":
        raise TypeError("complex values in a real dtype")
    if is_array(value) and not isinstance(value, Slice) or t.kind not in "iu":
        return cast(value, t)
    return np.array(np.asarray(value).tolist(), t)

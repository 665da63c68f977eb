"""Writes arrays, with what NumPy's str and its formatters make of them, as lines of JSON.

    python numpy_str.py 24 > numpy_str.jsonl

The argument is the number of random arrays for each dtype. It needs NumPy 2.3 or later, and ml_dtypes.
"""
import json
import sys

import ml_dtypes
import numpy as np

DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64 complex64 complex128".split()
SHAPES = [(), (), (), (0,), (2, 0), (1,), (2,), (3,), (5,), (20,), (2, 3), (2, 12), (2, 1, 2), (1, 2, 1, 9), (1001,), (2, 600), (600, 1, 2)]
SPECIAL = [0.0, -0.0, np.nan, np.inf, -np.inf, 1e-4, 1e3, 1e6, 1e8, 1e16, 0.1, 0.999999999, 1e-100, 5e-324]
rng = np.random.default_rng(1)


def floats(shape):
    spread = rng.choice([0, 0, 1, 3, 30])
    values = rng.normal(size=shape) * 10.0 ** (rng.integers(-spread, spread + 1, size=shape) + rng.choice([0, 0, 0, -4, 2, 6]))
    if rng.random() < 0.5:
        values = np.round(values, rng.integers(0, 4))
    if rng.random() < 0.4:
        values = np.where(rng.random(shape) < 0.4, rng.choice(SPECIAL, size=shape), values)
    return values


def array(name, shape):
    dtype = np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name)
    a = np.zeros(shape, dtype)
    if dtype.kind == "b":
        a[...] = rng.random(shape) < 0.7
    elif dtype.kind in "iu":
        a[...] = rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, True) >> dtype.type(rng.integers(8 * dtype.itemsize))
    elif dtype.kind == "c":
        a.real, a.imag = floats(shape), floats(shape)
    else:
        a[...] = floats(shape)
    return a


def bit_patterns(name, shape):
    """Any value of a dtype, subnormal ones too, or the neighbours of powers of ten."""
    dtype = array(name, ()).dtype
    if dtype.kind in "fc" and rng.random() < 0.6:
        part = np.zeros((), dtype).real.dtype
        powers = (10.0 ** (rng.integers(-6, 18) + rng.integers(0, 4, (*shape, dtype.itemsize // part.itemsize)))).astype(part)
        return np.nextafter(powers, powers * rng.integers(0, 3, powers.shape).astype(part)).view(dtype).reshape(shape)
    return np.frombuffer(rng.bytes(dtype.itemsize * int(np.prod(shape))), dtype).reshape(shape)


def any_shape():
    """Up to 32 axes, whose brackets leave a line little room."""
    lengths = list(rng.choice([1, 2, 3, 6, 7, 11, 40, 170], rng.integers(0, 4)))
    return tuple(int(n) for n in rng.permutation(lengths + [1] * rng.choice([0, 0, 1, 9, 29])))


def record(a):
    shown = a
    for axis, length in enumerate(a.shape):
        if a.size > 1000 and length > 6:
            shown = shown.take([0, 1, 2, -3, -2, -1], axis)
    fields = dict(DType=a.dtype.name, Shape=a.shape, Shown=shown.shape, Hex=shown.tobytes().hex(), Text=str(a))
    if a.ndim and a.dtype.kind in "iuf" and np.isfinite(a).all() and rng.random() < 0.25:  # Go spells NaN otherwise
        verb = rng.choice(["%.2f", "%9.3e", "%+.0f"] if a.dtype.kind == "f" else ["%d", "%6d", "%.1f"])
        fields.update(Format=verb, Formatted=np.array2string(a, formatter={"all": lambda x: verb % x}))
    print(json.dumps(fields, separators=(",", ":")))


if __name__ == "__main__":
    record(np.array(2.0**-12, "float32"))  # two shortest decimals are equally near
    record(np.array([2.0**-6], "float16"))  # the nearest short decimal belongs to the float below
    with np.errstate(all="ignore"):
        for name in DTYPES:
            for _ in range(int(sys.argv[1]) // (4 if "int" in name else 1)):
                record(array(name, SHAPES[rng.integers(len(SHAPES))]))
        for _ in range(int(sys.argv[1]) * 2):
            name, shape = rng.choice(DTYPES[1:]), any_shape()
            if np.prod(shape) < 2 * int(sys.argv[1]) or 1000 < np.prod(shape) < 100 * int(sys.argv[1]):
                record((array, bit_patterns)[rng.integers(2)](name, shape))

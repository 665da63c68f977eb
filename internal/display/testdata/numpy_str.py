"""Writes arrays, with what NumPy's str makes of them, as lines of JSON.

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


def record(a):
    shown = a
    for axis, length in enumerate(a.shape):
        if a.size > 1000 and length > 6:
            shown = shown.take([0, 1, 2, -3, -2, -1], axis)
    fields = dict(DType=a.dtype.name, Shape=a.shape, Shown=shown.shape, Hex=shown.tobytes().hex(), Text=str(a))
    print(json.dumps(fields, separators=(",", ":")))


if __name__ == "__main__":
    record(np.array(2.0**-12, "float32"))  # two shortest decimals are equally near
    record(np.array([2.0**-6], "float16"))  # the nearest short decimal belongs to the float below
    with np.errstate(all="ignore"):
        for name in DTYPES:
            for _ in range(int(sys.argv[1]) // (4 if "int" in name else 1)):
                record(array(name, SHAPES[rng.integers(len(SHAPES))]))

"""Writes numpy.gz beside itself: NumPy's dtypes and values for the op table, on edge inputs.

Run it on x86-64, with NumPy 2, SciPy and ml_dtypes. Each record is a line "NAME IN... OUT BYTES", and then that many
bytes of results, for all combinations of the inputs' values in row-major order. OUT is "error" where NumPy refuses.
The records "one" and "two" give a dtype's values for one operand and for two.
"""

import gzip
import itertools
import os
import pathlib
import warnings

# The plain C loops are the reference: the vector ones fuse multiplications, and differ between processors.
os.environ["NPY_DISABLE_CPU_FEATURES"] = "X86_V3 X86_V4 AVX512_ICL AVX512_SPR"

import ml_dtypes
import numpy as np
import scipy.special

BF16, F16, F32 = np.dtype(ml_dtypes.bfloat16), np.dtype("float16"), np.dtype("float32")
DTYPES = [np.dtype(t) for t in "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()] + [BF16]
INF, NAN = float("inf"), float("nan")


def erf(x):
    if x.dtype.kind == "c":
        raise TypeError
    return scipy.special.erf(x.astype("f8")).astype(np.sqrt(x).dtype)


def make_complex(x, y):
    if "c" in (x.dtype.kind, y.dtype.kind):
        raise TypeError
    part = np.divide(x, y).dtype
    z = np.empty(np.broadcast(x, y).shape, np.promote_types(part, "c8"))
    z.real, z.imag = x.astype(part), y.astype(part)
    return z


def power(x, y):
    """NumPy refuses negative integer exponents, so they count as zero here and in the test."""
    return np.power(x, np.maximum(y, 0) if y.dtype.kind == "i" else y)


def log1p(x):
    """NumPy rounds 1 + x for a complex x, which loses a small one, and overflows for a huge one."""
    if x.dtype.kind != "c":
        return np.log1p(x)
    return np.where(abs(x) < 0.5, scipy.special.log1p(x), np.log(make_complex(1 + x.real, x.imag)))


def sign(x):
    """NumPy divides a complex x by its magnitude, even where that overflows."""
    if x.dtype.kind != "c":
        return np.sign(x)
    return np.where(np.isfinite(x) & np.isinf(abs(x)), np.sign(x / 4), np.sign(x))


def in_double(f):
    """The table computes complex64 in double precision."""
    return lambda *args: f(*(a.astype("c16") if a.dtype == "c8" else a for a in args)).astype(f(*args).dtype)


UNARY = dict(
    Neg=np.negative, Abs=np.abs, Sign=in_double(sign), Erf=erf, Floor=np.floor, Ceil=np.ceil, Round=np.round,
    Trunc=np.trunc, Not=np.invert, IsNaN=np.isnan, IsInf=np.isinf, IsFinite=np.isfinite, Real=np.real, Imag=np.imag,
    Conj=np.conjugate, Log1p=in_double(log1p),
    **{name: in_double(getattr(np, name.lower()))
       for name in "Sqrt Exp Expm1 Log Log2 Log10 Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh".split()})
BINARY = dict(
    Add=np.add, Sub=np.subtract, Mul=np.multiply, Div=np.divide, FloorDiv=np.floor_divide, Mod=np.mod,
    Pow=in_double(power), Maximum=np.maximum, Minimum=np.minimum, Atan2=np.atan2, Hypot=np.hypot, Complex=make_complex,
    Eq=np.equal, Ne=np.not_equal, Lt=np.less, Le=np.less_equal, Gt=np.greater, Ge=np.greater_equal,
    And=np.bitwise_and, Or=np.bitwise_or, Xor=np.bitwise_xor, Shl=np.left_shift, Shr=np.right_shift)


def values(t, operands):
    if t.kind == "b":
        return np.array([False, True])
    if t.kind in "iu":
        bits = 8 * t.itemsize
        sizes = [0, 1, 2, 3, 7, bits - 1, bits, 2 ** (bits - 1) - 1, 2 ** (bits - 1), 0x123456789ABCDEF1]
        return np.unique(np.array([s * v % 2**64 for v in sizes for s in (1, -1)], "u8").astype(t))
    info = ml_dtypes.finfo(t)
    tiny, top, eps = float(info.smallest_subnormal), float(info.max), float(info.eps)
    if t.kind == "c":
        if operands == 2:
            return np.array([0, 1, -1, 2, 3, -5, 0.5, 1j, 1 + 1j, 1 - 2j, 0.3 - 2.5j, -7 + 0.1j, complex(-0.0, -0.0), tiny,
                             complex(top, top), INF, complex(1, -INF), NAN, complex(1, NAN), complex(0, NAN)], t)
        parts = [0, -0.0, 1, -1, 1e-9, 0.6, -0.8, -2.5, 30, 710, 1e12, 3 * tiny, -top, INF, -INF, NAN]
        return np.array([complex(re, im) for re in parts for im in parts], t)
    sizes = [0, tiny, 0.1, 0.5, 1, 1 + eps, 2, 3, 1000.25, 1e7, top, INF]
    if operands == 1:
        sizes += [1000 * tiny, 1e-9, 1e-4, 0.7, 1 - eps / 2, 1 - 1e-6, 1 + 1e-6, 1.5, np.pi / 2, 2.5, np.pi, 8, 10, 21.5,
                  88.5, 255.9, 709.7, 710.3, 740, 1000, 65519.9, 65520, 2**31, 2**32 + 512, 2**63, 2**64, 1e22]
    return np.array([s * v for v in sizes for s in (1.0, -1.0)] + [NAN]).astype(t)


def call(f, args):
    """ml_dtypes promotes in its own way, so bfloat16 takes its dtypes from float16 and its values from float32."""
    types = [a.dtype for a in args]
    if BF16 not in types:
        return np.asarray(f(*args))
    stand_in = F32 if F16 in types else F16
    out = f(*(a.astype(stand_in) if a.dtype == BF16 else a for a in args)).dtype
    return f(*(a.astype(F32) if a.dtype == BF16 else a for a in args)).astype(BF16 if out == F16 else out)


def records():
    for t in DTYPES:
        yield "one", [], values(t, 1)
        yield "two", [], values(t, 2)
        for kind, number in dict(Bool=True, Int=1, Float=1.0, Complex=1j).items():
            yield "weak" + kind, [t], call(lambda x: x + number, [np.ones(0, t)])
    for a, b in itertools.product(DTYPES, DTYPES):
        yield "promote", [a, b], call(lambda x, y: np.where(True, x, y), [np.ones(0, a), np.ones(0, b)])
        if b != BF16:  # ml_dtypes rounds twice
            yield "cast", [a], np.array([v.astype(b) for v in values(a, 1).astype(F32 if a == BF16 else a)], b)
    for ops, operands in (UNARY, 1), (BINARY, 2):
        for (name, f), types in itertools.product(ops.items(), itertools.product(DTYPES, repeat=operands)):
            args = np.meshgrid(*(values(t, operands) for t in types), indexing="ij")
            if len(set(types)) > 1 and {t.name for t in types} != {"int64", "uint64"}:
                args = [a[:0] for a in args]
            try:
                yield name, types, call(f, args)
            except TypeError:
                yield name, types, None


with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
    content = b""
    for name, types, result in records():
        out, data = ("error", b"") if result is None else (result.dtype.name, result.tobytes())
        content += " ".join([name, *(t.name for t in types), out, str(len(data))]).encode() + b"\n" + data
pathlib.Path(__file__).with_name("numpy.gz").write_bytes(gzip.compress(content, mtime=0))

"""What each operation means in NumPy. Each departure from the plain call is one that docs/reference.md lists."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from bounds import Near, Such, differs, eps, least, multiplied, roundings, size, summed, ulps, whole
from dtypes import BF16, cast, is_array, kind, limits, native, promoted, result_type, wide, written

KEEP_DIMS = -(2**31) + 1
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
    memory: dict  # for the whole program


def means(**meanings):
    for name, f in meanings.items():
        MEANINGS[name] = lambda _, *args, f=f: f(*args)


def means_in_step(**meanings):
    MEANINGS.update(meanings)


def refuse(condition, why):
    if condition:
        raise ValueError(why)


def real(a):
    refuse(np.iscomplexobj(a), "complex values")
    return a


def floating(a):
    return kind(a.dtype) in "fc"


# ---- Creation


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

# ---- Placement, which changes no value


def block(a, ranges):
    return a[(*(slice(r["Start"], r["Stop"], r["Step"]) for r in ranges or []), ...)]


def set_in_task(a, value, _):
    assign(a, value)


means(Reshard=np.copy, Eval=lambda a: a, setInTask=set_in_task)
means(WithMode=lambda a: Near(a.copy()) if floating(a) else a)
means(**dict.fromkeys(["Fetch", "Acquire", "Evict"], lambda a, _: a))
means_in_step(
    Block=lambda step, a, i: block(a, (step.blocks or [])[i]),
    MapBlocks=lambda step, a: np.concatenate([block(a, ranges)[::-2] for ranges in step.blocks]),
)

# ---- Reading


def ints(a):
    x = native(real(a))
    refuse(floating(a) and not np.all((wide(x) >= -(2.0**63)) & (wide(x) < 2.0**63)), "no int holds it")
    return x.astype(np.int64).ravel()


def all_close(a, b):
    t = np.result_type(native(a), native(b), F64)
    return bool(np.allclose(cast(a, t), cast(b, t)))


means(
    NDim=np.ndim,
    Size=np.size,
    Len=len,
    Bytes=lambda a: a.nbytes,
    Float64s=lambda a: cast(real(a), F64).ravel(),
    Float32s=lambda a: cast(real(a), np.float32).ravel(),
    Ints=ints,
    Bools=lambda a: cast(a, bool).ravel(),
    Complex128s=lambda a: cast(a, complex).ravel(),
    Values=lambda a: (a.astype(np.float32) if a.dtype in (BF16, np.float16) else a).ravel(),
    Float=lambda a: cast(real(a), F64).item(),
    Int=lambda a: ints(a).item(),
    Bool=lambda a: cast(a, bool).item(),
    At=lambda a, *index: cast(real(a)[index], F64).item(),
    String=lambda a: str(a),
    Equal=lambda a, b: a.shape == b.shape and bool(promoted(np.equal, a, b).all()),
    AllClose=all_close,
)


# ---- Indexing and writing


def index_of(items):
    index = []
    for item in items:
        index += eval(f"np.s_[{item},]") if isinstance(item, str) else [item]
    return tuple(index) if ... in index else (*index, ...)


def assign(a, value, index=...):
    a[index] = written(value, a.dtype)
    return a


def along(a, index, axis):
    """The NumPy index that picks positions along an axis. They are checked even where no element is picked."""
    axis, index = normalize_axis_index(axis, a.ndim), np.array(index)
    np.arange(a.shape[axis])[index]
    return (slice(None),) * axis + (index, ...)


def selected(a, mask):
    refuse(mask.shape != a.shape[: mask.ndim], "the mask has another shape")
    return a[mask]


def set_where(a, mask, value):
    shape = selected(a, mask).shape
    a[mask.copy()] = np.broadcast_to(fitted(written(value, a.dtype), len(shape)), shape)
    return a


def fitted(value, ndim):
    """A value that is written may have more axes than its target, if their length is 1."""
    return value.squeeze(tuple(range(value.ndim - ndim)))


def put(a, index, value, axis=0):
    index = along(a, index, axis)
    a[index] = np.broadcast_to(fitted(written(value, a.dtype), a[index].ndim), a[index].shape).copy()
    return a


def add_at(step, a, index, value, axis=0):
    index = along(a, index, axis)
    refuse(not a.flags.writeable, "read-only")
    refuse(kind(np.asarray(value).dtype) in "fc" and not floating(a), "floats to integers")
    value = value if is_array(value) else written(value, result_type(a, value) if floating(a) else a.dtype)
    value = np.broadcast_to(fitted(value if a.dtype.kind == "c" else real(value), a[index].ndim), a[index].shape).copy()
    if not floating(a):
        sums = a.astype(np.int64)
        np.add.at(sums, index, value.astype(np.int64))
        a[...] = sums.astype(a.dtype)
        return a
    truth, magnitude, terms = wide(a), size(a), np.zeros(a.shape)
    for total, x in (truth, wide(value)), (magnitude, size(value)), (terms, 1):
        np.add.at(total, index, x)
    near = summed(truth, magnitude, a.dtype, terms, whole(a, 16) and whole(value, 16))
    a[...], near.value, near.bound = near.value, a, np.where(terms > 0, near.bound, 0)
    return near


def pad(a, width, mode, *axes):
    axes = normalize_axis_tuple(axes, a.ndim) if axes else range(a.ndim)
    refuse(width < 0, "a negative width")
    return np.pad(a, [(width, width) if axis in axes else (0, 0) for axis in range(a.ndim)], mode) if a.ndim else a


def joined(join):
    return lambda arrays, axis: join([cast(a, result_type(*arrays)) for a in arrays], axis)


means(
    Slice=lambda a, *items: a[index_of(items)],
    Set=assign,
    SetWhere=set_where,
    Take=lambda a, index, axis=0: a[along(a, index, axis)],
    TakeAlong=lambda a, index, axis: np.take_along_axis(a, along(a, index, axis)[-2], axis),
    Put=put,
    Filter=selected,
    Nonzero=lambda a: np.nonzero(native(a)),
    T=np.transpose,
    Transpose=lambda a, *axes: a.transpose(*axes),
    ExpandDims=np.expand_dims,
    Squeeze=lambda a, *axes: a.squeeze(axes or None),
    Flip=lambda a, *axes: np.flip(a, axes or None) if a.ndim or axes else a,
    BroadcastTo=lambda a, *shape: np.broadcast_to(a, shape),
    Copy=np.copy,
    AsType=cast,
    Reshape=lambda a, *shape: a.reshape(shape),
    Flatten=np.ravel,
    Roll=np.roll,
    Pad=pad,
    Tile=lambda a, *repeats: np.tile(a, repeats),
    Diag=np.diag,
    Tril=np.tril,
    Triu=np.triu,
    Concat=joined(np.concatenate),
    Stack=joined(np.stack),
)
means_in_step(AddAt=add_at)

# ---- Elementwise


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
            near = ulps(value, complexes)
            near.signed = False  # C leaves the signs of many infinite results open.
            return near
        return ulps(value, reals) if reals else value

    return meaning


def complex_arithmetic(f):
    """NumPy may fuse the products of parts."""

    def meaning(x, y):
        value = promoted(f, x, y)
        if value.dtype.kind != "c":
            return value
        near = ulps(value, 4)
        near.signed = False
        return near

    return meaning


def power(x, y):
    value = promoted(np.power, x, y)
    if value.dtype.kind != "c":
        root = (is_array(y) or value.dtype == BF16) and (native(y) == 0.5) & ((native(x) == 0) | (native(x) == -np.inf))  # It depends on NumPy's strides.
        return ulps(value, 8, root)
    x, y = wide(cast(x, value.dtype)), wide(cast(y, value.dtype))
    growth = np.abs(y) * (1 + np.abs(np.log(np.where(x == 0, 1, x))))
    near = ulps(value, 16 * (1 + np.where(np.isfinite(growth), growth, 0)), ~np.isfinite(growth) | (growth > np.log(limits(value.dtype).max)))
    near.signed = False
    return near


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


def means_rows(ops):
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

# ---- Reductions, scans and order


def reduction(f):
    """Gives f the step, the array, NumPy's keywords and the number of terms."""

    def meaning(step, a, *given):
        axes = tuple(axis for axis in given if axis != KEEP_DIMS)
        over = normalize_axis_tuple(axes, a.ndim) if axes else tuple(range(a.ndim))
        return f(step, a, dict(axis=over, keepdims=len(axes) < len(given)), math.prod(a.shape[i] for i in over))

    return meaning


def as_float(a):
    return a if floating(a) else a.astype(F64)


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
    Sort=equal_keys(np.sort),
    ArgSort=lambda a, axis=-1: np.argsort(native(a), normalize_axis_index(axis, a.ndim), kind="stable"),
    TopK=top_k,
    Unique=equal_keys(np.unique),
    SearchSorted=search_sorted,
    BinCount=lambda a, least: np.bincount(a, minlength=least),
    Histogram=histogram,
)

# ---- Products and transforms


def matmul(step, a, b):
    t = result_type(a, b)
    a, b = cast(a, t), cast(b, t)
    if not floating(a):
        return np.matmul(a, b)
    truth, k = np.matmul(wide(a), wide(b)), a.shape[-1]
    count = min(k, 2 * step.parts) + 1 if t.itemsize == 2 else (k + 1) * (3 if t.kind == "c" else 1)
    return summed(truth, np.matmul(size(a), size(b)), t, count, whole(a, 4) and whole(b, 4))


def transform(f, scaled=False):
    """The error of a line is a few eps for each level, times the norm of its result (Higham, 24.2).

    Bluestein's method takes three transforms of up to four times the length.
    """

    def meaning(a, *axes, **more):
        axes = normalize_axis_tuple(axes, a.ndim) if axes else tuple(range(a.ndim))
        if not axes and f in (np.fft.fftn, np.fft.ifftn):
            return f(a)
        refuse(not axes or 0 in [a.shape[i] for i in axes], "no points")
        lengths = {"s": [a.shape[i] for i in axes[:-1]] + [more["n"]]} if more else {}
        t = f(native(np.zeros([2] * len(axes), a.dtype))).dtype
        truth = f(wide(a), axes=axes, **lengths)
        n = max(math.prod(x.shape[i] for i in axes) for x in (a, truth))
        norms = np.sqrt(np.sum(size(a) ** 2, axes, keepdims=True) * n)
        bound = (4 + 2 * math.log2(4 * n)) * (eps(t) * norms / (math.prod(truth.shape[i] for i in axes) if scaled else 1) + n * least(t))
        wild = np.any(~np.isfinite(wide(a)), axes, keepdims=True) | (norms * 4 * n > float(limits(t).max))
        return Near(cast(truth, t), bound, wild)

    return meaning


means_in_step(MatMul=matmul)
means(
    FFT=transform(np.fft.fftn),
    IFFT=transform(np.fft.ifftn, scaled=True),
    RFFT=transform(np.fft.rfftn),
    IRFFT=lambda a, n, *axes: transform(np.fft.irfftn, scaled=True)(a, *axes, n=n),
    FFTFreq=np.fft.fftfreq,
)

# ---- Files


def save(step, path, a):
    """NumPy must read in the file what was saved."""
    if path.endswith("sv"):
        refuse(a.ndim > 2 or np.iscomplexobj(a), "no table")
    else:
        refuse(a.dtype == (np.complex128 if path.endswith(".safetensors") else BF16), "the format lacks the dtype")
    step.memory[path] = a.copy()


def load(step, path):
    if path not in step.memory:
        open(path).close()
    a = step.memory[path]
    if path.endswith("sv"):
        refuse(a.size == 0, "no numbers")
        theirs = np.loadtxt(path, delimiter="," if path.endswith(".csv") else "\t", ndmin=2)
        assert not differs(cast(a, a.dtype if floating(a) else F64).ravel(), cast(theirs, a.dtype if floating(a) else F64).ravel()).any()
        return theirs
    if not path.endswith(".safetensors"):
        theirs = np.load(path) if path.endswith(".npy") else np.load(path)["a"]
        assert (theirs.dtype, theirs.shape) == (a.dtype, a.shape) and not differs(a, theirs).any()
    return a


means_in_step(Save=save, Load=load, saveNamed=save, loadNamed=load)

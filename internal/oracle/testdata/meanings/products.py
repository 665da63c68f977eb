"""Matrix products and Fourier transforms."""

import math

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from bounds import Near, eps, least, size, summed, whole
from dtypes import cast, limits, native, result_type, wide

from .table import floating, means, means_in_step, refuse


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

"""Operations that read an array into Go."""

import numpy as np

from dtypes import BF16, cast, native, promoted, wide

from .table import F64, floating, means, real, refuse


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
    String=str,
    Equal=lambda a, b: a.shape == b.shape and bool(promoted(np.equal, a, b).all()),
    AllClose=all_close,
)

"""Views, indices, writes and changes of shape."""

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from bounds import size, summed, whole
from dtypes import cast, is_array, kind, native, result_type, wide, written

from .table import assign, floating, means, means_in_step, real, refuse


def index_of(items):
    index = []
    for item in items:
        index += eval(f"np.s_[{item},]") if isinstance(item, str) else [item]
    return tuple(index) if ... in index else (*index, ...)


def along(a, index, axis):
    """The NumPy index that picks positions along an axis. They are checked even where no element is picked."""
    axis, index = normalize_axis_index(axis, a.ndim), np.array(index)
    np.arange(a.shape[axis])[index]  # raises IndexError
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

"""Saving and loading."""

import numpy as np

from bounds import differs
from dtypes import BF16, cast

from .table import as_float, means_in_step, refuse


def save(step, path, a):
    if path.endswith("sv"):
        refuse(a.ndim > 2 or np.iscomplexobj(a), "no table")
    else:
        refuse(a.dtype == (np.complex128 if path.endswith(".safetensors") else BF16), "the format lacks the dtype")
    step.memory[path] = a.copy()


def load(step, path):
    """What was saved, which NumPy must find in the file too."""
    if path not in step.memory:
        open(path).close()  # raises FileNotFoundError
    a = step.memory[path]
    if path.endswith("sv"):
        refuse(a.size == 0, "no numbers")
        theirs = np.loadtxt(path, delimiter="," if path.endswith(".csv") else "\t", ndmin=2)
        t = as_float(a).dtype
        assert not differs(cast(a, t).ravel(), cast(theirs, t).ravel()).any()
        return theirs
    if not path.endswith(".safetensors"):
        theirs = np.load(path) if path.endswith(".npy") else np.load(path)["a"]
        assert (theirs.dtype, theirs.shape) == (a.dtype, a.shape) and not differs(a, theirs).any()
    return a


means_in_step(Save=save, Load=load, saveNamed=save, loadNamed=load)

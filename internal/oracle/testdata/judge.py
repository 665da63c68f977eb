"""Reads one program a line, as JSON, replays it with NumPy, and answers with its first mismatch or with ""."""

import base64
import json
import sys
import traceback
import warnings

import numpy as np

from bounds import differs
from dtypes import BF16, Slice, is_array
from meanings import MEANINGS, VIEWS, Step, means_as_in_table

REFUSALS = (ValueError, TypeError, IndexError, OverflowError, ZeroDivisionError, FileNotFoundError)


class Mismatch(Exception):
    pass


def dtype(name):
    return BF16 if name == "bfloat16" else np.dtype(name)


def values(array):
    t = dtype(array["dtype"])
    sent = np.float32 if t in (BF16, np.float16) else t
    return np.frombuffer(base64.b64decode(array["data"]), sent).astype(t).reshape(array["shape"])


def decode(arg, arrays, keeps_slices=False):
    """Undoes encode in python_test.go."""
    match arg:
        case {"variable": v}:
            return arrays[v]
        case {"variables": names}:
            return [arrays[v] for v in names]
        case {"like": v}:
            return (*arrays[v].shape, arrays[v].dtype)
        case {"type": name}:
            return dtype(name)
        case {"float": text}:
            return float(text)
        case {"complex": [re, im]}:
            return complex(float(re), float(im))
        case {"Start": start, "Stop": stop, "Step": step}:
            return slice(start, stop, step)
        case {"dtype": _}:
            return values(arg).view(Slice) if keeps_slices else values(arg)
    return arg


def compare(want, got):
    """Checks an array of xarray's, and returns the array that NumPy goes on with."""
    exact = is_array(want)
    value = want if exact else want.value
    if (value.dtype, list(value.shape)) != (dtype(got["dtype"]), got["shape"]):
        raise Mismatch(f"got {got['dtype']}{got['shape']}, want {value.dtype}{list(value.shape)}")
    if got["data"] is None:
        if not exact:
            raise Mismatch("the result is rounded, but its row does not say so")
        return want
    got = values(got)
    if exact and got.tobytes() == want.tobytes():
        return want
    wrong = np.asarray(differs(want, got) if exact else want.wrong(got))
    if wrong.any():
        at = tuple(int(i) for i in np.argwhere(wrong)[0])
        bound = np.broadcast_to(getattr(want, "bound", 0), got.shape)[at]
        raise Mismatch(f"at {list(at)} got {got[at].item()!r}, want {value[at].item()!r} ± {bound:.3g}; {wrong.sum()} of {got.size} differ")
    if not exact:
        value[...] = got
    return value


def replay(call, arrays, memory):
    """Checks the error or the results of one call, and keeps its arrays under their variables."""
    step = Step(call["blocks"], call["parts"], any(r["partial"] for r in call["results"]), memory)
    name = call["name"]
    args = [decode(arg, arrays, name in ("Set", "SetWhere", "Put", "From", "Full")) for arg in call["args"]]
    try:
        wanted = MEANINGS[name](step, *args)
    except REFUSALS as refusal:
        if not call["error"]:
            raise Mismatch(f"no error, but NumPy says: {refusal}") from None
        return
    if call["error"]:
        raise Mismatch(f"NumPy has an answer, but the error is: {call['error']}")
    wanted = wanted if isinstance(wanted, tuple) else () if wanted is None else (wanted,)
    if len(wanted) != len(call["results"]):
        raise Mismatch(f"got {len(call['results'])} results, want {len(wanted)}")
    for want, result in zip(wanted, call["results"]):
        got = result["value"]
        if isinstance(want, np.generic) or is_array(want) and name not in VIEWS:
            want = np.array(want)
        if isinstance(got, dict) and "dtype" in got:
            kept = compare(want, got)
            arrays[result["variable"]] = kept
            if result["partial"] and getattr(want, "magnitude", None) is not None:
                memory[id(kept)] = want.magnitude
        elif repr(decode(got, arrays)) != repr(want):
            raise Mismatch(f"got {decode(got, arrays)!r}, want {want!r}")


def judge(program):
    arrays, memory = {}, {}
    for number, call in enumerate(program or [], 1):
        try:
            replay(call, arrays, memory)
        except Mismatch as mismatch:
            return f"line {number}, {call['name']}: {mismatch}"
        except Exception:
            return f"line {number}, {call['name']}: the judge fails: {traceback.format_exc()}"
    return ""


if __name__ == "__main__":
    if int(np.__version__.split(".")[0]) < 2:
        sys.exit(f"NumPy {np.__version__} promotes by other rules than NumPy 2")
    means_as_in_table(json.loads(sys.argv[1]))
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    print(json.dumps(np.__version__), flush=True)
    for line in sys.stdin:
        print(json.dumps(judge(json.loads(line))), flush=True)

"""Operations on blocks and their places, which change no value."""

import numpy as np

from bounds import Near

from .table import assign, floating, means, means_in_step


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
